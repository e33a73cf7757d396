// Rounds a float to a whole number in two steps: find the point and decide, then increment.
module weft_float_whole #(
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
  wire unused = &{INTERVAL == NARROW_INTERVAL, operand_type, mode, b, c};
  assign trap = 0;

  localparam logic [5:0] CEIL = 0, FLOOR = 1, TRUNC = 2, ROUND = 3;
  wire [7:0] ty = result_type;
  wire [2:0] direction = op == CEIL ? weft_float::UPWARD
                       : op == FLOOR ? weft_float::DOWNWARD
                       : op == TRUNC ? weft_float::TO_ZERO
                       : op == ROUND ? weft_float::TIES_AWAY : weft_float::TO_EVEN;

  // As bits, `truncated + increment` is the next whole number away from zero.
  struct packed {
    logic up;
    logic [63:0] truncated, increment;
  } parts_in, parts;

  logic signed [15:0] scale;
  logic [63:0] fraction;
  logic odd;
  always_comb begin
    scale = 'x;
    fraction = 'x;
    odd = 'x;
    parts_in = 'x;
    if (start) begin
      scale = weft_float::exponent(ty, a);
      if (scale < 0) begin
        parts_in.increment = weft_float::exponent_field(ty, weft_float::bias(ty));
        parts_in.truncated = a & weft_float::sign_bit(ty, 1'b1);
        fraction = weft_float::shift_sticky(weft_float::significand(ty, a), 16'(scale != -1));
        odd = 1'b0;
      end else begin
        parts_in.increment = weft_float::exponent_field(ty, 16'd1) >> scale;
        parts_in.truncated = parts_in.increment == 0 ? a : a & -parts_in.increment;
        fraction = weft_float::significand(ty, a) << 1 << scale;
        // From 1 to 2 this is the low bit of the bias, which is odd.
        odd = (a & parts_in.increment) != 0;
      end
      parts_in.up = weft_float::rounds_up(
          direction, weft_float::sign(ty, a), odd, fraction[63], fraction[62:0] != 0);
      if (weft_float::is_nan(ty, a)) parts_in.truncated = weft_float::nan(ty);
    end
  end

  weft_cut #($bits(parts), 1, 2, LATENCY, NARROW_LATENCY) first (
      .clk, .clear, .in_valid(start), .in(parts_in), .out_valid(ready), .out(parts));

  always_comb begin
    result = 'x;
    if (ready) result = parts.up ? parts.truncated + parts.increment : parts.truncated;
  end
endmodule
