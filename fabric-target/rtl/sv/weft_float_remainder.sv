// C's `fmod`, which is exact: long division with one step for each power of two between the
// operands, and no quotient.
module weft_float_remainder #(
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
  // From the greatest exponent to that of the least subnormal.
  localparam int TOTAL = 1023 + 1074 + 1, NARROW_TOTAL = 127 + 149 + 1;
  localparam int STEPS = weft_schedule::steps(TOTAL, LATENCY, NARROW_TOTAL, NARROW_LATENCY);
  localparam int CYCLES = weft_schedule::cycles(TOTAL, STEPS);
  localparam int NARROW_CYCLES = weft_schedule::cycles(NARROW_TOTAL, STEPS);
  localparam int ENGINES = weft_schedule::engines(
      CYCLES, LATENCY, INTERVAL, NARROW_CYCLES, NARROW_LATENCY, NARROW_INTERVAL);
  localparam int LANES = ENGINES == 0 ? 1 : ENGINES;
  // An operation's heading is whether it is invalid or negative, and the exponent of `rest[53]`.
  localparam int HEADING = 2 + 16, BITS = HEADING + 12 + 53 + 54;

  wire [7:0] ty = operand_type;
  wire narrow = weft_scalar::width(ty) <= 32;

  function automatic logic [BITS-1:0] prepare(input logic [63:0] x, y);
    logic invalid, is_less;
    logic signed [15:0] x_scale, y_scale;
    invalid = weft_float::is_nan(ty, x) || weft_float::is_nan(ty, y)
        || weft_float::is_infinite(ty, x) || weft_float::is_zero(ty, y);
    x_scale = weft_float::normal_exponent(ty, x);
    y_scale = weft_float::normal_exponent(ty, y);
    // A lesser `x` is its own remainder. That covers a zero `x` and an infinite `y`.
    is_less = x_scale < y_scale;
    prepare = {invalid, weft_float::sign(ty, x), is_less ? x_scale + 16'sd1 : y_scale,
               is_less ? 12'd0 : 12'(x_scale - y_scale + 16'sd1),
               53'(weft_float::normal_significand(ty, y) >> 11),
               54'(weft_float::normal_significand(ty, x) >> 11)};
  endfunction

  function automatic logic [BITS-1:0] advance(input logic [BITS-1:0] now);
    logic [HEADING-1:0] heading;
    logic [11:0] steps_left;
    logic [52:0] divisor;
    logic [53:0] rest;
    {heading, steps_left, divisor, rest} = now;
    for (int i = 0; i < STEPS; i++)
      if (steps_left > 12'(i)) rest = (rest >= 54'(divisor) ? rest - 54'(divisor) : rest) << 1;
    advance = {heading, steps_left > 12'(STEPS) ? steps_left - 12'(STEPS) : 12'd0, divisor, rest};
  endfunction

  function automatic logic [63:0] finish(input logic [HEADING-1:0] heading, input logic [63:0] rest);
    logic invalid, negative;
    logic [15:0] scale;
    logic [5:0] zeros;
    {invalid, negative, scale} = heading;
    zeros  = weft_float::leading_zeros(rest);
    finish = weft_float::pack(ty, invalid, 1'b0, negative, scale - 16'(zeros), rest << zeros);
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
    if (ready) result = finish(last[BITS-1-:HEADING], {last[53:0], 10'd0});
  end
  assign trap = '0;

  wire unused = &{op, result_type, mode, c, last};
endmodule
