// Multiplies floats in three steps: normalize the operands, multiply, round.
module weft_float_multiply #(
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
  wire unused = &{INTERVAL == NARROW_INTERVAL, op, operand_type, mode, c};
  assign trap = 0;

  wire [7:0] ty = result_type;

  struct packed {
    logic invalid, infinite, negative;
    logic [15:0] scale;
    logic [52:0] a, b;
  } factors_in, factors;
  struct packed {
    logic invalid, infinite, negative;
    logic [15:0] scale;
    logic [63:0] digits;
  } product_in, product;
  logic has_factors;

  always_comb begin
    factors_in = 'x;
    if (start) begin
      factors_in.infinite = weft_float::is_infinite(ty, a) || weft_float::is_infinite(ty, b);
      factors_in.invalid = weft_float::is_nan(ty, a) || weft_float::is_nan(ty, b)
          || factors_in.infinite && (weft_float::is_zero(ty, a) || weft_float::is_zero(ty, b));
      factors_in.negative = weft_float::sign(ty, a ^ b);
      factors_in.scale = weft_float::normal_exponent(ty, a) + weft_float::normal_exponent(ty, b);
      factors_in.a = 53'(weft_float::normal_significand(ty, a) >> 11);
      factors_in.b = 53'(weft_float::normal_significand(ty, b) >> 11);
    end
  end

  weft_cut #($bits(factors), 1, 3, LATENCY, NARROW_LATENCY) first (
      .clk, .clear, .in_valid(start), .in(factors_in), .out_valid(has_factors), .out(factors));

  logic [105:0] exact;
  always_comb begin
    exact = 'x;
    product_in = 'x;
    if (has_factors) begin
      exact = 106'(factors.a) * 106'(factors.b);
      product_in.invalid = factors.invalid;
      product_in.infinite = factors.infinite;
      product_in.negative = factors.negative;
      product_in.scale = factors.scale;
      product_in.digits = {exact[105:43], exact[42:0] != 0};
    end
  end

  weft_cut #($bits(product), 2, 3, LATENCY, NARROW_LATENCY) second (
      .clk, .clear, .in_valid(has_factors), .in(product_in), .out_valid(ready), .out(product));

  logic carried;
  always_comb begin
    carried = 'x;
    result = 'x;
    if (ready) begin
      carried = product.digits >> 63 != 0;
      result = weft_float::pack(ty, product.invalid, product.infinite, product.negative,
                                product.scale + 16'(carried), product.digits << !carried);
    end
  end
endmodule
