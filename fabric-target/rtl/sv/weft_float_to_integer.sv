// Makes an integer from a float in three steps: shift, round, saturate. A NaN gives 0.
module weft_float_to_integer #(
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
  wire unused = &{INTERVAL == NARROW_INTERVAL, mode, b, c};
  assign trap = 0;

  localparam logic [5:0] FPTOSI = 0, FPTOUI = 1, LROUND = 2, LLROUND = 3;
  wire [7:0] ty = operand_type;
  wire [2:0] direction = op == FPTOSI || op == FPTOUI ? weft_float::TO_ZERO
                       : op == LROUND || op == LLROUND ? weft_float::TIES_AWAY
                       : weft_float::TO_EVEN;

  struct packed {
    logic negative, half, rest;
    logic [63:0] whole;
  } parts_in, parts;
  struct packed {
    logic negative;
    logic [63:0] magnitude;
  } rounded_in, rounded;
  logic has_parts;

  logic signed [15:0] scale;
  logic [63:0] digits, fraction;
  always_comb begin
    scale = 'x;
    digits = 'x;
    fraction = 'x;
    parts_in = 'x;
    if (start) begin
      scale = weft_float::exponent(ty, a);
      digits = weft_float::significand(ty, a);
      fraction = 0;
      if (weft_float::is_nan(ty, a)) parts_in.whole = 0;
      else if (scale > 63 || weft_float::is_infinite(ty, a)) parts_in.whole = ~64'd0;
      else if (scale < 0) begin
        parts_in.whole = 0;
        fraction = weft_float::shift_sticky(digits, 16'(scale != -1));
      end else begin
        parts_in.whole = digits >> (6'd63 - scale[5:0]);
        fraction = digits << 1 << scale[5:0];
      end
      parts_in.negative = weft_float::sign(ty, a);
      parts_in.half = fraction[63];
      parts_in.rest = fraction[62:0] != 0;
    end
  end

  weft_cut #($bits(parts), 1, 3, LATENCY, NARROW_LATENCY) first (
      .clk, .clear, .in_valid(start), .in(parts_in), .out_valid(has_parts), .out(parts));

  logic up;
  always_comb begin
    up = 'x;
    rounded_in = 'x;
    if (has_parts) begin
      up = weft_float::rounds_up(
          direction, parts.negative, 1'(parts.whole), parts.half, parts.rest);
      rounded_in.negative = parts.negative;
      rounded_in.magnitude = parts.whole + 64'(up);
    end
  end

  weft_cut #($bits(rounded), 2, 3, LATENCY, NARROW_LATENCY) second (
      .clk, .clear, .in_valid(has_parts), .in(rounded_in), .out_valid(ready), .out(rounded));

  logic [63:0] greatest;
  always_comb begin
    greatest = 'x;
    result = 'x;
    if (ready) begin
      greatest = ~64'd0 >> 6'(-result_type) >> (op != FPTOUI);
      if (!rounded.negative) result = rounded.magnitude > greatest ? greatest : rounded.magnitude;
      else if (op == FPTOUI) result = 0;
      else result = rounded.magnitude > greatest ? ~greatest : -rounded.magnitude;
    end
  end
endmodule
