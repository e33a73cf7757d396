// Makes a float from an integer, a wider float, or a float and a power of two, in three steps:
// unpack, normalize, round.
module weft_float_convert #(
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
  wire unused = &{INTERVAL == NARROW_INTERVAL, mode[15:3], b[63:32], c};
  assign trap = 0;

  localparam logic [5:0] SITOFP = 0, UITOFP = 1, TRUNCF = 2, LDEXP = 3;
  // A power beyond this takes every float out of range.
  localparam logic signed [31:0] POWER_LIMIT = 4096;

  // If `special` is set, `digits` is the result: a NaN or an infinity.
  struct packed {
    logic special, negative;
    logic [15:0] scale;
    logic [63:0] digits;
  } number_in, number, normal_in, normal;
  logic has_number;

  logic signed [31:0] power;
  always_comb begin
    power = 'x;
    number_in = 'x;
    if (start && (op == SITOFP || op == UITOFP)) begin
      // With the integer's top bit at bit 63, no sign needs extending.
      number_in.digits = a << 6'(-operand_type);
      number_in.special = 1'b0;
      number_in.negative = op == SITOFP && number_in.digits >> 63 != 0;
      number_in.scale = 16'(operand_type) - 16'd1;
      if (number_in.negative) number_in.digits = -number_in.digits;
    end else if (start) begin
      power = op == LDEXP ? b[31:0] : 32'd0;
      if (power > POWER_LIMIT) power = POWER_LIMIT;
      else if (power < -POWER_LIMIT) power = -POWER_LIMIT;
      number_in.special = (~a & weft_float::infinity(operand_type)) == 0;
      number_in.negative = weft_float::sign(operand_type, a);
      number_in.scale = weft_float::exponent(operand_type, a) + power[15:0];
      if (!number_in.special) number_in.digits = weft_float::significand(operand_type, a);
      else if (weft_float::is_infinite(operand_type, a))
        number_in.digits = weft_float::infinity(result_type)
            | weft_float::sign_bit(result_type, number_in.negative);
      else  // `ldexp` alone keeps a NaN's sign and payload.
        number_in.digits = weft_float::nan(result_type) | (op == LDEXP ? a : 64'd0);
    end
  end

  weft_cut #($bits(number), 1, 3, LATENCY, NARROW_LATENCY) first (
      .clk, .clear, .in_valid(start), .in(number_in), .out_valid(has_number), .out(number));

  logic [5:0] zeros;
  always_comb begin
    zeros = 'x;
    normal_in = 'x;
    if (has_number) begin
      normal_in = number;
      zeros = number.special ? 6'd0 : weft_float::leading_zeros(normal_in.digits);
      normal_in.scale = number.scale - 16'(zeros);
      normal_in.digits = number.digits << zeros;
    end
  end

  weft_cut #($bits(normal), 2, 3, LATENCY, NARROW_LATENCY) second (
      .clk, .clear, .in_valid(has_number), .in(normal_in), .out_valid(ready), .out(normal));

  logic [2:0] direction;
  always_comb begin
    direction = 'x;
    result = 'x;
    if (ready) begin
      direction = op == TRUNCF ? mode[2:0] : weft_float::TO_EVEN;
      result = normal.special ? normal.digits
          : weft_float::round(result_type, direction, normal.negative, normal.scale, normal.digits);
    end
  end
endmodule
