// Division and square root, a bit in each step. They differ only in what a step subtracts: the
// divisor, or twice the root so far plus the bit on trial.
module weft_float_divide #(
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
  // The significand, a bit to round by, and the leading zero of a quotient below 1.
  localparam int TOTAL = 53 + 2, NARROW_TOTAL = 24 + 2;
  localparam int STEPS = weft_schedule::steps(TOTAL, LATENCY, NARROW_TOTAL, NARROW_LATENCY);
  localparam int CYCLES = weft_schedule::cycles(TOTAL, STEPS);
  localparam int NARROW_CYCLES = weft_schedule::cycles(NARROW_TOTAL, STEPS);
  localparam int ENGINES = weft_schedule::engines(
      CYCLES, LATENCY, INTERVAL, NARROW_CYCLES, NARROW_LATENCY, NARROW_INTERVAL);
  localparam int LANES = ENGINES == 0 ? 1 : ENGINES;
  // `digits` and `place` have one bit before the point, and `rest` has three.
  localparam int DIGITS = CYCLES * STEPS, REST = DIGITS + 2;
  // An operation's heading is whether it is invalid, infinite or negative, and its exponent.
  localparam int HEADING = 3 + 16, BITS = HEADING + 53 + REST + 2 * DIGITS;

  wire [7:0] ty = operand_type;
  wire narrow = weft_scalar::width(ty) <= 32;
  wire is_root = op[0];

  function automatic logic [BITS-1:0] prepare(input logic [63:0] x, y);
    logic x_zero, y_zero, x_infinite, y_infinite, invalid, infinite, negative;
    logic signed [15:0] scale;
    logic [REST-1:0] rest;
    x_zero = weft_float::is_zero(ty, x);
    y_zero = weft_float::is_zero(ty, y);
    x_infinite = weft_float::is_infinite(ty, x);
    y_infinite = weft_float::is_infinite(ty, y);
    invalid = weft_float::is_nan(ty, x);
    negative = weft_float::sign(ty, x);
    scale = weft_float::normal_exponent(ty, x);
    rest = REST'(53'(weft_float::normal_significand(ty, x) >> 11)) << DIGITS - 53;
    if (is_root) begin
      invalid |= negative && !x_zero;
      infinite = x_infinite;
      if (scale[0]) rest <<= 1;
      scale >>>= 1;
    end else begin
      invalid |= weft_float::is_nan(ty, y) || x_zero && y_zero || x_infinite && y_infinite;
      infinite = x_infinite || y_zero;
      negative ^= weft_float::sign(ty, y);
      if (y_infinite) rest = '0;
      scale -= weft_float::normal_exponent(ty, y);
    end
    prepare = {invalid, infinite, negative, scale, 53'(weft_float::normal_significand(ty, y) >> 11),
               DIGITS'(1) << DIGITS - 1, rest, DIGITS'(0)};
  endfunction

  function automatic logic [BITS-1:0] advance(input logic [BITS-1:0] now);
    logic [HEADING-1:0] heading;
    logic [52:0] divisor;
    logic [REST-1:0] rest, trial;
    logic [DIGITS-1:0] place, digits;
    {heading, divisor, place, rest, digits} = now;
    // Between cycles only these bits can be set, so the others need no register.
    place &= {CYCLES{STEPS'(1) << STEPS - 1}};
    for (int i = 0; i < STEPS; i++) begin
      trial = is_root ? REST'(digits) << 1 | REST'(place) : REST'(divisor) << DIGITS - 53;
      if (rest >= trial) begin
        rest -= trial;
        digits |= place;
      end
      rest <<= 1;
      place >>= 1;
    end
    advance = {heading, divisor, place, rest, digits};
  endfunction

  function automatic logic [63:0] finish(
      input logic [HEADING-1:0] heading, input logic inexact, input logic [TOTAL-1:0] digits);
    logic invalid, infinite, negative;
    logic [15:0] scale;
    logic [63:0] leading;
    {invalid, infinite, negative, scale} = heading;
    leading = {digits, 8'd0, inexact};
    if (!leading[63]) begin
      leading <<= 1;
      scale -= 16'd1;
    end
    // An exact result has at most 53 bits, so `inexact` speaks for any further digits too.
    finish = weft_float::pack(ty, invalid, infinite, negative, scale, leading);
  endfunction

  logic [BITS-1:0] first, last;
  logic [LANES*BITS-1:0] state, next;
  logic [LANES-1:0] busy;
  weft_engines #(BITS, CYCLES, NARROW_CYCLES, ENGINES) engines (
      .clk, .clear, .start, .narrow, .first, .busy, .state, .next, .ready, .last);

  always_comb begin
    next = '0;
    for (int e = 0; e < LANES; e++)
      if (busy[e]) next[e*BITS+:BITS] = advance(state[e*BITS+:BITS]);
  end

  always_comb begin
    first = '0;
    if (start) first = prepare(a, b);
  end

  always_comb begin
    result = '0;
    if (ready)
      result = finish(last[BITS-1-:HEADING], last[DIGITS+:REST] != 0, last[DIGITS-1-:TOTAL]);
  end
  assign trap = '0;

  wire unused = &{op[5:1], result_type, mode, c, last};
endmodule
