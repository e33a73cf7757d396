// The end of every special-math core. It evaluates a curve, and in three more steps gives the f32
// nearest to
//
//     ±2^scale * (addend ± factor * value)
//
// The sum's magnitude must be in [1/8, 256). A special result passes through unchanged.
module weft_reconstruct #(
    parameter int EVALUATOR = 0, STEPS = 2, LATENCY = 1, INTERVAL = 1,
    parameter int F = weft_tables::fraction_bits(EVALUATOR)
) (
    input  logic          clk, clear, start,
    input  logic [  32:0] special,   // whether there is one, and its bits
    input  logic [   3:0] curve,
    input  logic [ F-1:0] position,
    input  logic          negative, subtract,
    input  logic          bounded,   // the result must not exceed 1
    input  logic [   9:0] scale,
    input  logic [ F+1:0] factor,    // F + 1 fraction bits
    input  logic [F+10:0] addend,    // F + 2 fraction bits, signed
    output logic          ready,
    output logic [  31:0] result
);
  localparam int FIRST = STEPS - 2 - weft_elementary::polynomial_steps(EVALUATOR);

  struct packed {
    logic [32:0] special;
    logic negative, bounded;
    logic [9:0] scale;
    logic subtract;
    logic [F+1:0] factor;
    logic [F+10:0] addend;
  } recipe;
  struct packed {
    logic [32:0] special;
    logic negative, bounded;
    logic [9:0] scale;
    logic [F+10:0] sum;
  } total_in, total;
  struct packed {
    logic [32:0] special;
    logic negative;
    logic [15:0] scale;
    logic [25:0] digits;
  } normal_in, normal;
  logic has_value, has_total;
  logic [F+1:0] value;

  weft_polynomial #(EVALUATOR, $bits(recipe), FIRST, STEPS, LATENCY, INTERVAL) polynomial (
      .clk, .clear, .in_valid(start), .curve, .position,
      .in_rider({special, negative, bounded, scale, subtract, factor, addend}),
      .out_valid(has_value), .value, .out_rider(recipe));

  logic [F+10:0] product;
  always_comb begin
    product = 'x;
    total_in = 'x;
    if (has_value) begin
      product = (F + 11)'((2 * F + 4)'(recipe.factor) * (2 * F + 4)'(value) >> F - 1);
      total_in.special = recipe.special;
      total_in.negative = recipe.negative;
      total_in.bounded = recipe.bounded;
      total_in.scale = recipe.scale;
      total_in.sum = recipe.addend + (product ^ {F + 11{recipe.subtract}}) + (F + 11)'(recipe.subtract);
    end
  end

  weft_cut #($bits(total), STEPS - 2, STEPS, LATENCY, LATENCY) first (
      .clk, .clear, .in_valid(has_value), .in(total_in), .out_valid(has_total), .out(total));

  logic [F+10:0] sum;
  logic [F+9:0] size;
  logic [3:0] zeros;
  logic [10:0] exponent;
  always_comb begin
    sum = 'x;
    size = 'x;
    zeros = 'x;
    exponent = 'x;
    normal_in = 'x;
    if (has_total) begin
      sum = total.sum;
      size = (F + 10)'(sum[F+10] ? -sum : sum);
      zeros = 4'(weft_elementary::leading_zeros({size[F+9-:11], 21'd0}));
      size = size << zeros;
      exponent = {total.scale[9], total.scale} + 11'd7 - 11'(zeros);
      normal_in.special = total.special;
      normal_in.negative = total.negative != sum[F+10];
      normal_in.scale = {{5{exponent[10]}}, exponent};
      normal_in.digits = total.bounded && !exponent[10] ? 26'd1 << 25
                                                        : {size[F+9-:25], size[F-16:0] != 0};
    end
  end

  weft_cut #($bits(normal), STEPS - 1, STEPS, LATENCY, LATENCY) second (
      .clk, .clear, .in_valid(has_total), .in(normal_in), .out_valid(ready), .out(normal));

  always_comb begin
    result = 'x;
    if (ready) begin
      result = 32'(weft_float::round(weft_float::F32, weft_float::TO_EVEN, normal.negative,
                                     normal.scale, {normal.digits, 38'd0}));
      if (normal.special[32]) result = normal.special[31:0];
    end
  end
endmodule
