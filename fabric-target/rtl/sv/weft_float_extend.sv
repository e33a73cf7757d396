// Widens a float in two steps: normalize, then pack. The result is exact and never subnormal.
module weft_float_extend #(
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
  wire unused = &{INTERVAL == NARROW_INTERVAL, op, mode, b, c};
  assign trap = 0;

  struct packed {
    logic invalid, infinite, zero, negative;
    logic [15:0] scale;
    logic [22:0] fraction;
  } number_in, number;

  always_comb begin
    number_in = 'x;
    if (start) begin
      number_in.invalid = weft_float::is_nan(operand_type, a);
      number_in.infinite = weft_float::is_infinite(operand_type, a);
      number_in.zero = weft_float::is_zero(operand_type, a);
      number_in.negative = weft_float::sign(operand_type, a);
      number_in.scale = weft_float::normal_exponent(operand_type, a);
      number_in.fraction = 23'(weft_float::normal_significand(operand_type, a) >> 40);
    end
  end

  weft_cut #($bits(number), 1, 2, LATENCY, NARROW_LATENCY) first (
      .clk, .clear, .in_valid(start), .in(number_in), .out_valid(ready), .out(number));

  wire [7:0] ty = result_type;
  always_comb begin
    result = 'x;
    if (ready) begin
      result = weft_float::sign_bit(ty, number.negative);
      if (number.invalid) result = weft_float::nan(ty);
      else if (number.infinite) result = result | weft_float::infinity(ty);
      else if (!number.zero)
        result = result | weft_float::exponent_field(ty, number.scale + weft_float::bias(ty))
            | 64'(number.fraction) << (ty == weft_float::F32 ? 0 : 29);
    end
  end
endmodule
