// Compares, chooses between and classifies floats, in one step.
module weft_float_order #(
    parameter int LATENCY = 1, INTERVAL = 1, NARROW_LATENCY = 1, NARROW_INTERVAL = 1
) (
    input  logic        clk, clear, start,
    input  logic [ 5:0] op,
    input  logic [ 7:0] operand_type, result_type,
    input  logic [15:0] mode,
    input  logic [63:0] a, b, c,
    output logic        ready,
    output logic [63:0] result,
    output logic [ 1:0] trap
);
  wire unused = &{INTERVAL == NARROW_INTERVAL, LATENCY == NARROW_LATENCY, clk, clear, result_type};
  assign trap = 0;
  assign ready = start;

  localparam logic [5:0] CMPF = 0, MINNUMF = 1, MAXNUMF = 2, MINIMUMF = 3, MAXIMUMF = 4, CLAMPF = 5;
  localparam logic [5:0] ISNAN = 6, ISINF = 7, ISFINITE = 8, ISNORMAL = 9;

  // The order of numbers, with -0 below +0.
  function automatic logic below(input logic [7:0] ty, input logic [63:0] x, input logic [63:0] y);
    if (weft_float::sign(ty, x ^ y)) below = weft_float::sign(ty, x);
    else below = x != y && (x < y) != weft_float::sign(ty, x);
  endfunction

  // The predicates are numbered as `arith.cmpf` numbers them.
  function automatic logic holds(
      input logic [3:0] predicate, input logic unordered, input logic equal, input logic less);
    if (unordered) holds = predicate[3];
    else
      case (predicate)
        1, 8:    holds = equal;
        2, 9:    holds = !equal && !less;
        3, 10:   holds = equal || !less;
        4, 11:   holds = !equal && less;
        5, 12:   holds = equal || less;
        6, 13:   holds = !equal;
        7, 15:   holds = 1'b1;
        default: holds = 1'b0;
      endcase
  endfunction

  // LLVM's classes: signaling NaN, quiet NaN, then from minus to plus infinity.
  function automatic logic [3:0] class_of(input logic [7:0] ty, input logic [63:0] x);
    logic [3:0] rank;
    if (weft_float::is_zero(ty, x)) rank = 0;
    else if ((x & weft_float::infinity(ty)) == 0) rank = 1;
    else rank = weft_float::is_infinite(ty, x) ? 4'd3 : 4'd2;
    if (weft_float::is_nan(ty, x)) class_of = (~x & weft_float::nan(ty)) == 0 ? 4'd1 : 4'd0;
    else class_of = weft_float::sign(ty, x) ? 4'd5 - rank : 4'd6 + rank;
  endfunction

  wire [7:0] ty = operand_type;

  logic a_is_nan, b_is_nan, less;
  logic [15:0] classes;
  logic [63:0] capped;
  always_comb begin
    a_is_nan = 'x;
    b_is_nan = 'x;
    less = 'x;
    classes = 'x;
    capped = 'x;
    result = 'x;
    if (start) begin
      a_is_nan = weft_float::is_nan(ty, a);
      b_is_nan = weft_float::is_nan(ty, b);
      less = below(ty, a, b);
      result = weft_float::nan(ty);
      case (op)
        CMPF:
          result = {63'd0, holds(mode[3:0], a_is_nan || b_is_nan,
                                 a == b || weft_float::is_zero(ty, a | b), less)};
        MINNUMF, MAXNUMF:
          if (!a_is_nan && (b_is_nan || less == (op == MINNUMF))) result = a;
          else if (!b_is_nan) result = b;
        MINIMUMF, MAXIMUMF:
          if (!a_is_nan && !b_is_nan) result = less == (op == MINIMUMF) ? a : b;
        CLAMPF:
          if (!a_is_nan && !b_is_nan && !weft_float::is_nan(ty, c)) begin
            capped = below(ty, a, c) ? a : c;
            result = less || below(ty, c, b) ? b : capped;
          end
        default: begin
          case (op)
            ISNAN:    classes = 16'b00_0000_0011;
            ISINF:    classes = 16'b10_0000_0100;
            ISFINITE: classes = 16'b01_1111_1000;
            ISNORMAL: classes = 16'b01_0000_1000;
            default:  classes = mode;
          endcase
          result = {63'd0, classes[class_of(ty, a)]};
        end
      endcase
    end
  end
endmodule
