// atan2 and pow on f32. An inner curve gives a quotient or a logarithm, and an outer one the angle
// or the power. The widths here are for evaluators of 38 and 30 fraction bits.
module weft_binary #(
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
  wire unused = &{LATENCY == INTERVAL, op[5:1], operand_type, result_type, mode, a[63:32], b[63:32], c};
  assign trap = 0;
  assign result[63:32] = 0;

  localparam logic [30:0] INFINITY = weft_elementary::INFINITY, UNITY = weft_elementary::UNITY;
  localparam logic [31:0] NAN = weft_elementary::NAN;
  // The f32 magnitudes of one to four eighths of a turn.
  localparam logic [30:0] EIGHTH = 31'h3f49_0fdb, QUARTER = 31'h3fc9_0fdb;
  localparam logic [30:0] THREE_EIGHTHS = 31'h4016_cbe4, HALF = 31'h4049_0fdb;
  localparam logic [40:0] HALF_PI = 41'(weft_tables::HALF_PI >> weft_tables::CONSTANT_POINT - 32);

  localparam int INNER_END = 1 + weft_elementary::polynomial_steps(weft_tables::INNER);
  localparam int STEPS = INNER_END + 7 + weft_elementary::polynomial_steps(weft_tables::OUTER);
  localparam int CYCLES = NARROW_LATENCY;

  wire is_pow = op[0];

  // Each gives whether C fixes the result, and then that result.
  function automatic logic [32:0] special_angle(input logic [31:0] y, x);
    if (y[30:0] > INFINITY || x[30:0] > INFINITY) special_angle = {1'b1, NAN};
    else if (y[30:0] == INFINITY && x[30:0] == INFINITY)
      special_angle = {1'b1, y[31], x[31] ? THREE_EIGHTHS : EIGHTH};
    else if (y[30:0] == 0 || x[30:0] == INFINITY) special_angle = {1'b1, y[31], x[31] ? HALF : 31'd0};
    else if (y[30:0] == INFINITY || x[30:0] == 0) special_angle = {1'b1, y[31], QUARTER};
    else special_angle = '0;
  endfunction

  function automatic logic [32:0] special_power(input logic [31:0] x, y, input logic whole, negative);
    logic [32:0] limit;
    limit = {1'b1, negative, (x[30:0] > UNITY) != y[31] ? INFINITY : 31'd0};
    if (y[30:0] == 0 || x == {1'b0, UNITY}) special_power = {2'b10, UNITY};
    else if (x[30:0] > INFINITY || y[30:0] > INFINITY) special_power = {1'b1, NAN};
    else if (x[30:0] == 0 || x[30:0] == INFINITY) special_power = limit;
    else if (x[31] && !whole) special_power = {1'b1, NAN};
    else if (x[30:0] == UNITY) special_power = {1'b1, negative, UNITY};
    else if (y[30:0] == INFINITY) special_power = limit;
    else special_power = '0;
  endfunction

  // What only the last steps need.
  localparam int NOTES = 33 + 3;
  struct packed {
    logic [32:0] special;
    logic negative, is_steep, is_left;
  } notes_in, notes;
  // `first` is the base or the greater leg, and `second` the exponent or the lesser leg.
  struct packed {
    logic [NOTES-1:0] notes;
    logic inverts;
    logic [9:0] first_exponent, second_exponent;
    logic [22:0] first;
    logic [23:0] second;
  } operands_in, operands, waited;
  struct packed {
    logic [NOTES-1:0] notes;
    logic inverts;
    logic [9:0] exponent;
    logic [23:0] times;
    logic [70:0] value;  // signed, with 62 fraction bits
  } inner_in, inner;
  struct packed {
    logic [NOTES-1:0] notes;
    logic inverts;
    logic [9:0] exponent;
    logic [23:0] times;
    logic [39:0] digits;
  } normal_in, normal;
  struct packed {
    logic [NOTES-1:0] notes;
    logic inverts;
    logic [9:0] exponent;
    logic [63:0] digits;  // times 2^(exponent - 62)
  } product_in, product;
  struct packed {
    logic [32:0] special;
    logic [29:0] position;
    logic negative, subtract;
    logic [9:0] scale;
    logic [31:0] factor;
    logic [40:0] addend;
  } outer_in, outer;
  logic has_operands, has_slope, has_inner, has_normal, has_product, has_outer;

  logic [30:0] first, second;
  logic [23:0] from_ones;  // the bit of the exponent that counts ones, and all below it
  logic is_whole;
  always_comb begin
    first = 'x;
    second = 'x;
    from_ones = 'x;
    is_whole = 'x;
    notes_in = 'x;
    operands_in = 'x;
    if (start) begin
      from_ones = {1'b1, b[22:0]} << b[30:23] - 8'd127;
      is_whole = b[30:0] >= UNITY && from_ones[22:0] == 0;
      notes_in.negative = a[31] && (!is_pow || is_whole && from_ones[23]);
      notes_in.is_steep = a[30:0] > b[30:0];
      notes_in.is_left = b[31];
      notes_in.special = is_pow ? special_power(a[31:0], b[31:0], is_whole, notes_in.negative)
                                : special_angle(a[31:0], b[31:0]);
      first = is_pow || notes_in.is_steep ? a[30:0] : b[30:0];
      second = is_pow || notes_in.is_steep ? b[30:0] : a[30:0];
      operands_in.notes = notes_in;
      operands_in.inverts = b[31];
      operands_in.first_exponent = weft_elementary::exponent(first);
      operands_in.second_exponent = weft_elementary::exponent(second);
      operands_in.first = 23'(weft_elementary::significand(first));
      operands_in.second = weft_elementary::significand(second);
    end
  end

  weft_cut #($bits(operands), 1, STEPS, CYCLES, CYCLES) after_unpacking (
      .clk, .clear, .in_valid(start), .in(operands_in), .out_valid(has_operands), .out(operands));

  wire [23:0] position = is_pow ? weft_elementary::excess(operands.first) + 24'h40_0000
                                : {operands.first, 1'b0};
  logic [39:0] slope;
  weft_polynomial #(weft_tables::INNER, $bits(operands), 2, STEPS, CYCLES, NARROW_INTERVAL) polynomial (
      .clk, .clear, .in_valid(has_operands), .curve(is_pow ? weft_tables::LOG2 : weft_tables::RECIPROCAL),
      .position({position, 14'd0}), .in_rider(operands),
      .out_valid(has_slope), .value(slope), .out_rider(waited));

  // The logarithm of the base, or the quotient of the legs' significands.
  logic [23:0] factor;
  logic [70:0] rest;
  always_comb begin
    factor = 'x;
    rest = 'x;
    inner_in = 'x;
    if (has_slope) begin
      factor = is_pow ? weft_elementary::excess(waited.first) : waited.second;
      rest = is_pow ? {9'(waited.first_exponent), 62'd0} : 71'd0;
      // A halved significand is one octave up, and its excess is negative.
      if (is_pow && factor[23]) rest = rest + (71'd1 << 62) - (71'(slope) << 24);
      inner_in.notes = waited.notes;
      inner_in.inverts = waited.inverts;
      inner_in.exponent = waited.second_exponent + (is_pow ? 10'd7 : 10'd8 - waited.first_exponent);
      inner_in.times = is_pow ? waited.second : 24'h80_0000;
      inner_in.value = 71'(factor) * 71'(slope) + rest;
    end
  end

  weft_cut #($bits(inner), INNER_END + 1, STEPS, CYCLES, CYCLES) after_inner (
      .clk, .clear, .in_valid(has_slope), .in(inner_in), .out_valid(has_inner), .out(inner));

  logic [69:0] size;
  logic [4:0] zeros;
  always_comb begin
    size = 'x;
    zeros = 'x;
    normal_in = 'x;
    if (has_inner) begin
      size = 70'(inner.value[70] ? -inner.value : inner.value);
      zeros = weft_elementary::leading_zeros(size[69:38]);
      normal_in.notes = inner.notes;
      normal_in.inverts = inner.inverts != inner.value[70];
      normal_in.exponent = inner.exponent - 10'(zeros);
      normal_in.times = inner.times;
      normal_in.digits = 40'(size << zeros >> 30);
    end
  end

  weft_cut #($bits(normal), INNER_END + 2, STEPS, CYCLES, CYCLES) after_normalizing (
      .clk, .clear, .in_valid(has_inner), .in(normal_in), .out_valid(has_normal), .out(normal));

  always_comb begin
    product_in = 'x;
    if (has_normal)
      product_in = {normal.notes, normal.inverts, normal.exponent, 64'(normal.digits) * 64'(normal.times)};
  end

  weft_cut #($bits(product), INNER_END + 3, STEPS, CYCLES, CYCLES) after_multiplying (
      .clk, .clear, .in_valid(has_normal), .in(product_in), .out_valid(has_product), .out(product));

  // These have 31 fraction bits. What is certain to overflow a power becomes 256.
  logic [40:0] fixed, power;
  wire unused_bit = power[0];
  always_comb begin
    notes = 'x;
    fixed = 'x;
    power = 'x;
    outer_in = 'x;
    if (has_product) begin
      notes = product.notes;
      fixed = !product.exponent[9] && product.exponent >= 10'd8 ? 41'd256 << 31
            : 41'(product.digits >> 24 >> 10'(10'd7 - product.exponent));
      power = product.inverts ? -fixed : fixed;
      outer_in = '0;
      outer_in.special = notes.special;
      outer_in.negative = notes.negative;
      outer_in.position = is_pow ? power[30:1] : fixed[30:1] | {30{fixed[31]}};
      if (is_pow) begin
        outer_in.scale = power[40:31];
        outer_in.factor = 32'd1 << 31;
      end else if (notes.is_steep || notes.is_left) begin
        outer_in.subtract = notes.is_steep != notes.is_left;
        outer_in.factor = fixed[31:0];
        outer_in.addend = notes.is_steep ? HALF_PI : HALF_PI << 1;
      end else begin
        outer_in.scale = product.exponent + 10'd1;
        outer_in.factor = product.digits[63:32];
      end
    end
  end

  weft_cut #($bits(outer), INNER_END + 4, STEPS, CYCLES, CYCLES) after_aligning (
      .clk, .clear, .in_valid(has_product), .in(outer_in), .out_valid(has_outer), .out(outer));

  weft_reconstruct #(weft_tables::OUTER, STEPS, CYCLES, NARROW_INTERVAL) reconstruct (
      .clk, .clear, .start(has_outer), .special(outer.special),
      .curve(is_pow ? weft_tables::EXP2 : weft_tables::ATAN), .position(outer.position),
      .negative(outer.negative), .subtract(outer.subtract), .bounded(1'b0), .scale(outer.scale),
      .factor(outer.factor), .addend(outer.addend), .ready, .result(result[31:0]));
endmodule
