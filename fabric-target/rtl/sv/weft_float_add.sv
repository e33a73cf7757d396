// Adds or subtracts floats in three steps: align, add, normalize and round.
module weft_float_add #(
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
  wire unused = &{INTERVAL == NARROW_INTERVAL, operand_type, mode, c};
  assign trap = 0;

  localparam logic [5:0] SUBF = 1;
  wire [7:0] ty = result_type;

  struct packed {
    logic invalid, infinite, negative, subtract;
    logic [15:0] scale;
    logic [63:0] greater, lesser;  // with bit 63 left for the carry
  } terms_in, terms;
  struct packed {
    logic invalid, infinite, negative;
    logic [15:0] scale;
    logic [5:0] zeros;
    logic [63:0] digits;
  } sum_in, sum;
  logic has_terms;

  logic [63:0] addend, greater, lesser;
  always_comb begin
    addend = 'x;
    greater = 'x;
    lesser = 'x;
    terms_in = 'x;
    if (start) begin
      addend = b ^ weft_float::sign_bit(ty, op == SUBF);
      greater = weft_float::magnitude(ty, a) < weft_float::magnitude(ty, b) ? addend : a;
      lesser = weft_float::magnitude(ty, a) < weft_float::magnitude(ty, b) ? a : addend;
      terms_in.subtract = weft_float::sign(ty, a ^ addend);
      terms_in.invalid = weft_float::is_nan(ty, greater)
          || terms_in.subtract && weft_float::is_infinite(ty, lesser);
      terms_in.infinite = weft_float::is_infinite(ty, greater);
      terms_in.negative = weft_float::sign(ty, greater);
      terms_in.scale = weft_float::exponent(ty, greater);
      terms_in.greater = weft_float::significand(ty, greater) >> 1;
      terms_in.lesser = weft_float::shift_sticky(weft_float::significand(ty, lesser) >> 1,
                                                 terms_in.scale - weft_float::exponent(ty, lesser));
    end
  end

  weft_cut #($bits(terms), 1, 3, LATENCY, NARROW_LATENCY) first (
      .clk, .clear, .in_valid(start), .in(terms_in), .out_valid(has_terms), .out(terms));

  logic [63:0] total;
  always_comb begin
    total = 'x;
    sum_in = 'x;
    if (has_terms) begin
      total = terms.greater + (terms.lesser ^ {64{terms.subtract}}) + 64'(terms.subtract);
      sum_in.zeros = weft_float::leading_zeros(total);
      sum_in.invalid = terms.invalid;
      sum_in.infinite = terms.infinite;
      // Terms that cancel give +0.
      sum_in.negative = terms.negative && !(terms.subtract && total == 0);
      sum_in.scale = terms.scale + 16'd1;
      sum_in.digits = total;
    end
  end

  weft_cut #($bits(sum), 2, 3, LATENCY, NARROW_LATENCY) second (
      .clk, .clear, .in_valid(has_terms), .in(sum_in), .out_valid(ready), .out(sum));

  logic [63:0] normalized;
  always_comb begin
    normalized = 'x;
    result = 'x;
    if (ready) begin
      normalized = sum.digits << sum.zeros;
      result = weft_float::pack(
          ty, sum.invalid, sum.infinite, sum.negative, sum.scale - 16'(sum.zeros), normalized);
    end
  end
endmodule
