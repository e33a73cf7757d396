// The one-argument special functions on f32. Three steps reduce the argument: unpack it, multiply
// it by a window of a constant, and fold it onto a curve. All widths follow from the evaluator's.
module weft_unary #(
    parameter int EVALUATOR = 0, LATENCY = 1, INTERVAL = 1
) (
    input  logic        clk, clear, start,
    input  logic [ 2:0] op,
    input  logic [31:0] x,
    output logic        ready,
    output logic [31:0] result
);
  localparam logic [2:0] EXP = 0, EXP2 = 1, EXPM1 = 2, LOG = 3, LOG2 = 4, SIN = 5, COS = 6, TANH = 7;
  localparam logic [30:0] INFINITY = weft_elementary::INFINITY, UNITY = weft_elementary::UNITY;
  localparam logic [31:0] NAN = weft_elementary::NAN;
  // The magnitudes 2^-25, 2^-12, 10, 128 and 150.
  localparam logic [30:0] TINY = 31'h3300_0000, SMALL = 31'h3980_0000, TEN = 31'h4120_0000;
  localparam logic [30:0] EXP_LIMIT = 31'h4300_0000, EXP2_LIMIT = 31'h4316_0000;

  localparam int STEPS = 6 + weft_elementary::polynomial_steps(EVALUATOR);
  localparam int F = weft_tables::fraction_bits(EVALUATOR);
  // The fraction bits of the reduced argument, which can start with 30 zeros.
  localparam int POINT = F + 32, WINDOW = 9 + POINT + 24;
  localparam int CONSTANT_POINT = weft_tables::CONSTANT_POINT;
  localparam logic [POINT:0] ONE = (POINT + 1)'(1) << POINT;
  localparam logic [F+10:0] ADDEND_ONE = (F + 11)'(1) << F + 2;
  localparam logic [F+10:0] LN_2 = (F + 11)'(weft_tables::LN_2 >> CONSTANT_POINT - F - 2);

  // Whether the argument is outside the domain, or the result rounds to a limit or to the
  // argument; and then that result.
  function automatic logic [32:0] special(input logic [2:0] name, input logic sign, input logic [30:0] size);
    special = '0;
    case (name)
      EXP, EXP2:
        if (size < TINY) special = {2'b10, UNITY};
        else if (size >= (name == EXP ? EXP_LIMIT : EXP2_LIMIT)) special = {2'b10, sign ? 31'd0 : INFINITY};
      EXPM1:
        if (size < TINY) special = {1'b1, sign, size};
        else if (size >= EXP_LIMIT) special = {1'b1, sign, sign ? UNITY : INFINITY};
      LOG, LOG2:
        if (size == 0) special = {2'b11, INFINITY};
        else if (sign) special = {1'b1, NAN};
        else if (size == INFINITY) special = {2'b10, INFINITY};
        else if (size == UNITY) special = {1'b1, 32'd0};
      SIN, COS:
        if (size == INFINITY) special = {1'b1, NAN};
        else if (size < SMALL) special = name == SIN ? {1'b1, sign, size} : {2'b10, UNITY};
      TANH:
        if (size < SMALL) special = {1'b1, sign, size};
        else if (size >= TEN) special = {1'b1, sign, UNITY};
    endcase
    if (size > INFINITY) special = {1'b1, NAN};
  endfunction

  struct packed {
    logic [32:0] special;
    logic negative;
    logic [9:0] exponent;
    logic [23:0] significand;
    logic [WINDOW-1:0] window;
  } unpacked_in, unpacked;
  struct packed {
    logic [32:0] special;
    logic negative;
    logic [9:0] exponent;
    logic [22:0] fraction;
    logic [POINT+8:0] size;  // the magnitude times the constant, modulo 512
  } scaled_in, scaled;
  struct packed {
    logic [32:0] special;
    logic [3:0] curve;
    logic [F-1:0] position;
    logic negative, subtract;
    logic relative;  // normalize the factor, to keep the relative accuracy near a zero
    logic [9:0] scale;
    logic [POINT:0] factor;
    logic [F+10:0] addend;
  } folded_in, folded;
  logic is_unpacked, is_scaled, is_folded;

  wire is_circular = op == SIN || op == COS, is_logarithm = op == LOG || op == LOG2;

  logic [CONSTANT_POINT:0] multiplier;
  always_comb begin
    multiplier = 'x;
    unpacked_in = 'x;
    if (start) begin
      multiplier = is_circular ? weft_tables::TWO_OVER_PI
                 : op == EXP || op == EXPM1 && x[30:0] >= UNITY ? weft_tables::LOG2_E : weft_tables::ONE;
      unpacked_in.special = special(op, x[31], x[30:0]);
      unpacked_in.negative = x[31];
      unpacked_in.exponent = weft_elementary::exponent(x[30:0]);
      unpacked_in.significand = weft_elementary::significand(x[30:0]);
      // The greatest exponent, whose field is 254, reaches furthest into the constant.
      unpacked_in.window = WINDOW'(multiplier >> CONSTANT_POINT - POINT - 129 >> 8'(~x[30:23]));
    end
  end

  weft_cut #($bits(unpacked), 1, STEPS, LATENCY, LATENCY) first (
      .clk, .clear, .in_valid(start), .in(unpacked_in), .out_valid(is_unpacked), .out(unpacked));

  always_comb begin
    scaled_in = 'x;
    if (is_unpacked) begin
      scaled_in.special = unpacked.special;
      scaled_in.negative = unpacked.negative;
      scaled_in.exponent = unpacked.exponent + 10'(is_logarithm && unpacked.significand[22]);
      scaled_in.fraction = unpacked.significand[22:0];
      scaled_in.size = (POINT + 9)'(unpacked.window * WINDOW'(unpacked.significand) >> 24);
    end
  end

  weft_cut #($bits(scaled), 2, STEPS, LATENCY, LATENCY) second (
      .clk, .clear, .in_valid(is_unpacked), .in(scaled_in), .out_valid(is_scaled), .out(scaled));

  logic [POINT+8:0] size, power;
  logic [POINT-1:0] from_zero;
  logic [8:0] whole;
  logic [23:0] excess;
  logic [1:0] quadrant;
  logic below_one;
  wire unused = &power[POINT-F-1:0];
  always_comb begin
    size = 'x;
    power = 'x;
    from_zero = 'x;
    whole = 'x;
    excess = 'x;
    quadrant = 'x;
    below_one = 'x;
    folded_in = 'x;
    if (is_scaled) begin
      size = scaled.size;
      power = scaled.negative ? -size : size;
      whole = power[POINT+:9];
      quadrant = size[POINT+:2] + 2'(op == COS);
      from_zero = size[POINT-1:0] ^ {POINT{quadrant[0]}};
      excess = weft_elementary::excess(scaled.fraction);
      below_one = scaled.exponent[9];

      folded_in = '0;
      folded_in.special = scaled.special;
      folded_in.factor = ONE;
      if (is_circular) begin
        folded_in.curve = weft_tables::SIN;
        folded_in.position = from_zero[POINT-1-:F];
        folded_in.negative = quadrant[1] != (scaled.negative && op == SIN);
        folded_in.relative = 1'b1;
        folded_in.factor = {1'b0, from_zero};
      end else if (is_logarithm) begin
        folded_in.curve = op == LOG ? weft_tables::LOG : weft_tables::LOG2;
        folded_in.position = {excess + 24'h40_0000, {F - 24{1'b0}}};
        folded_in.subtract = excess[23];
        folded_in.relative = scaled.exponent == 0;
        folded_in.factor = {1'b0, excess[23] ? -excess : excess, {POINT - 24{1'b0}}};
        folded_in.addend = op == LOG2 ? {scaled.exponent[8:0], {F + 2{1'b0}}}
            : (F + 11)'(scaled.exponent[7:0]) * LN_2 - (below_one ? LN_2 << 8 : '0);
      end else if (below_one && (op == EXPM1 || op == TANH)) begin
        folded_in.curve = op == TANH ? weft_tables::TANH : weft_tables::EXPM1;
        folded_in.position = op == TANH ? size[POINT-1-:F] : {!power[POINT], power[POINT-1-:F-1]};
        folded_in.negative = scaled.negative;
        folded_in.relative = 1'b1;
        folded_in.factor = size[POINT:0];
      end else if (op == TANH) begin
        folded_in.curve = weft_tables::TANH1 + 4'(scaled.exponent[1:0]);
        folded_in.position = {scaled.fraction, {F - 23{1'b0}}};
        folded_in.negative = scaled.negative;
      end else begin
        folded_in.curve = weft_tables::EXP2;
        folded_in.position = power[POINT-1-:F];
        if (op == EXPM1 && scaled.negative) begin
          folded_in.factor = ONE >> 1 >> 8'(~whole);
          folded_in.addend = -ADDEND_ONE;
        end else begin
          folded_in.scale = {whole[8], whole};
          if (op == EXPM1) folded_in.addend = -(ADDEND_ONE >> whole[7:0]);
        end
      end
    end
  end

  weft_cut #($bits(folded), 3, STEPS, LATENCY, LATENCY) third (
      .clk, .clear, .in_valid(is_scaled), .in(folded_in), .out_valid(is_folded), .out(folded));

  // The factor is normalized in the step that finds the curve's segment.
  logic [4:0] zeros;
  logic [F+1:0] factor;
  always_comb begin
    zeros = 'x;
    factor = 'x;
    if (is_folded) begin
      zeros = folded.relative ? weft_elementary::leading_zeros(32'(folded.factor >> F)) : 5'd0;
      factor = (F + 2)'(folded.factor << zeros >> 31);
    end
  end

  weft_reconstruct #(EVALUATOR, STEPS, LATENCY, INTERVAL) reconstruct (
      .clk, .clear, .start(is_folded), .special(folded.special), .curve(folded.curve),
      .position(folded.position), .negative(folded.negative), .subtract(folded.subtract),
      .bounded(is_circular || op == TANH), .scale(folded.scale - 10'(zeros)), .factor,
      .addend(folded.addend), .ready, .result);
endmodule
