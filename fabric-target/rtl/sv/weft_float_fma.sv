// `a * b + c`, rounded once, in four steps: normalize the operands, multiply and align, add, round.
//
// The sum has 162 bits. The product is always at bits 106 to 1. The addend starts at bits 161 to
// 109 and moves right, into the sticky bit 0. An addend that belongs further left can stay where it
// starts, because there the product is already less than a quarter of its last place.
//
// `sfu.mixed_fma` differs only in how it unpacks: `mode` gives each operand's type, and two signs.
module weft_float_fma #(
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
  wire unused = &{INTERVAL == NARROW_INTERVAL, operand_type, mode[15:5]};
  assign trap = 0;

  localparam logic [15:0] ADDEND_LOW = 109;
  // Bit 105 of the sum has the weight of the factors' two leading ones, and bit 161 is this far up.
  localparam logic [15:0] HEADROOM = 56;

  localparam logic [5:0] MIXED_FMA = 1;
  wire mixed = op == MIXED_FMA;
  wire [7:0] a_type = mixed && !mode[0] ? weft_float::F32 : result_type;
  wire [7:0] b_type = mixed && !mode[1] ? weft_float::F32 : result_type;
  wire [7:0] c_type = mixed && !mode[2] ? weft_float::F32 : result_type;

  // `negative` is the addend's sign until the sum has one, and `scale` is the exponent of bit 161.
  struct packed {
    logic invalid, infinite, negative, subtract;
    logic [15:0] scale, shift;
    logic [52:0] a, b, c;
  } operands_in, operands;
  struct packed {
    logic invalid, infinite, negative, subtract;
    logic [15:0] scale;
    logic [105:0] product;
    logic [161:0] addend;
  } terms_in, terms;
  struct packed {
    logic invalid, infinite, negative;
    logic [15:0] scale;
    logic [7:0] zeros;
    logic [161:0] digits;
  } sum_in, sum;
  logic has_operands, has_terms;

  logic infinite_product, negative_product, negative_addend;
  logic signed [15:0] product_scale, addend_scale;
  always_comb begin
    infinite_product = 'x;
    negative_product = 'x;
    negative_addend = 'x;
    product_scale = 'x;
    addend_scale = 'x;
    operands_in = 'x;
    if (start) begin
      infinite_product = weft_float::is_infinite(a_type, a) || weft_float::is_infinite(b_type, b);
      negative_product =
          weft_float::sign(a_type, a) ^ weft_float::sign(b_type, b) ^ (mixed && mode[3]);
      negative_addend = weft_float::sign(c_type, c) ^ (mixed && mode[4]);
      product_scale = weft_float::normal_exponent(a_type, a)
          + weft_float::normal_exponent(b_type, b) + HEADROOM;
      addend_scale = weft_float::normal_exponent(c_type, c);
      operands_in.subtract = negative_product != negative_addend;
      operands_in.invalid = weft_float::is_nan(a_type, a) || weft_float::is_nan(b_type, b)
          || weft_float::is_nan(c_type, c)
          || infinite_product && (weft_float::is_zero(a_type, a) || weft_float::is_zero(b_type, b)
                                  || operands_in.subtract && weft_float::is_infinite(c_type, c));
      operands_in.infinite = infinite_product || weft_float::is_infinite(c_type, c);
      operands_in.negative = infinite_product ? negative_product : negative_addend;
      operands_in.scale = product_scale > addend_scale ? product_scale : addend_scale;
      operands_in.shift = operands_in.scale - addend_scale;
      operands_in.a = 53'(weft_float::normal_significand(a_type, a) >> 11);
      operands_in.b = 53'(weft_float::normal_significand(b_type, b) >> 11);
      operands_in.c = 53'(weft_float::normal_significand(c_type, c) >> 11);
    end
  end

  weft_cut #($bits(operands), 1, 4, LATENCY, NARROW_LATENCY) first (
      .clk, .clear, .in_valid(start), .in(operands_in), .out_valid(has_operands), .out(operands));

  always_comb begin
    terms_in = 'x;
    if (has_operands) begin
      terms_in.invalid = operands.invalid;
      terms_in.infinite = operands.infinite;
      terms_in.negative = operands.negative;
      terms_in.subtract = operands.subtract && !operands.infinite;
      terms_in.scale = operands.scale;
      terms_in.product = 106'(operands.a) * 106'(operands.b);
      if (operands.shift > ADDEND_LOW)
        terms_in.addend =
            162'(weft_float::shift_sticky(64'(operands.c), operands.shift - ADDEND_LOW));
      else terms_in.addend = {operands.c, 109'd0} >> 7'(operands.shift);
    end
  end

  weft_cut #($bits(terms), 2, 4, LATENCY, NARROW_LATENCY) second (
      .clk, .clear, .in_valid(has_operands), .in(terms_in), .out_valid(has_terms), .out(terms));

  logic [161:0] product, total;
  logic product_wins;
  always_comb begin
    product = 'x;
    total = 'x;
    product_wins = 'x;
    sum_in = 'x;
    if (has_terms) begin
      product = 162'({terms.product, 1'b0});
      product_wins = terms.subtract && product > terms.addend;
      if (!terms.subtract) total = terms.addend + product;
      else if (product_wins) total = product - terms.addend;
      else total = terms.addend - product;
      sum_in.invalid = terms.invalid;
      sum_in.infinite = terms.infinite;
      // Terms that cancel give +0.
      sum_in.negative = terms.negative != product_wins && !(terms.subtract && total == 0);
      sum_in.scale = terms.scale;
      sum_in.digits = total;
      if (total[161:128] != 0)
        sum_in.zeros = {2'd0, weft_float::leading_zeros({total[161:128], 30'd0})};
      else if (total[127:64] != 0)
        sum_in.zeros = 8'd34 + {2'd0, weft_float::leading_zeros(total[127:64])};
      else sum_in.zeros = 8'd98 + {2'd0, weft_float::leading_zeros(total[63:0])};
    end
  end

  weft_cut #($bits(sum), 3, 4, LATENCY, NARROW_LATENCY) third (
      .clk, .clear, .in_valid(has_terms), .in(sum_in), .out_valid(ready), .out(sum));

  logic [161:0] normalized;
  always_comb begin
    normalized = 'x;
    result = 'x;
    if (ready) begin
      normalized = sum.digits << sum.zeros;
      result = weft_float::pack(result_type, sum.invalid, sum.infinite, sum.negative,
                                sum.scale - 16'(sum.zeros),
                                {normalized[161:99], normalized[98:0] != 0});
    end
  end
endmodule
