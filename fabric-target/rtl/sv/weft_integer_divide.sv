// Long division of magnitudes, a bit of the quotient in each step.
module weft_integer_divide #(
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
  localparam logic [5:0] DIVU = 0, REMU = 1, CEIL_DIVU = 2, REMS = 3, CEIL_DIVS = 4, FLOOR_DIVS = 5;

  localparam int TOTAL = 64, NARROW_TOTAL = 32;
  localparam int STEPS = weft_schedule::steps(TOTAL, LATENCY, NARROW_TOTAL, NARROW_LATENCY);
  localparam int CYCLES = weft_schedule::cycles(TOTAL, STEPS);
  localparam int NARROW_CYCLES = weft_schedule::cycles(NARROW_TOTAL, STEPS);
  localparam int ENGINES = weft_schedule::engines(
      CYCLES, LATENCY, INTERVAL, NARROW_CYCLES, NARROW_LATENCY, NARROW_INTERVAL);
  localparam int LANES = ENGINES == 0 ? 1 : ENGINES;
  // The dividend leaves `digits` at the top as the quotient enters at the bottom.
  localparam int DIGITS = CYCLES * STEPS, BITS = 1 + 64 + 64 + DIGITS;

  wire narrow = operand_type <= 32;
  wire is_signed = op > CEIL_DIVU, is_remainder = op == REMU || op == REMS;

  function automatic logic [BITS-1:0] prepare(input logic [63:0] mask, sign);
    logic a_negative, b_negative;
    logic [63:0] dividend, divisor;
    a_negative = is_signed && |(a & sign);
    b_negative = is_signed && |(b & sign);
    dividend = a_negative ? -a & mask : a;
    divisor = b_negative ? -b & mask : b;
    prepare = {a_negative ^ (b_negative && !is_remainder), divisor, 64'd0,
               narrow ? DIGITS'(dividend) << DIGITS - NARROW_CYCLES * STEPS : DIGITS'(dividend)};
  endfunction

  function automatic logic [BITS-1:0] advance(input logic [BITS-1:0] now);
    logic negative, fits;
    logic [63:0] divisor, rest;
    logic [DIGITS-1:0] digits;
    {negative, divisor, rest, digits} = now;
    for (int i = 0; i < STEPS; i++) begin
      // No one falls off: `rest` is at most the bits of the dividend that have entered.
      rest = {rest[62:0], digits[DIGITS-1]};
      fits = rest >= divisor;
      if (fits) rest -= divisor;
      digits = {digits[DIGITS-2:0], fits};
    end
    advance = {negative, divisor, rest, digits};
  endfunction

  function automatic logic [63:0] finish(input logic negative, input logic [63:0] rest, quotient);
    logic away;
    away = rest != 0 && (negative ? op == FLOOR_DIVS : op == CEIL_DIVU || op == CEIL_DIVS);
    // -(q + 1) is ~q, so one increment both rounds and negates.
    finish = ((is_remainder ? rest : quotient) ^ {64{negative}}) + {63'd0, negative ^ away};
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
    trap  = '0;
    if (start) begin
      first = prepare(weft_scalar::mask(operand_type), weft_scalar::sign_bit(operand_type));
      trap[0] = b == 0;
      trap[1] = is_signed && a == weft_scalar::sign_bit(operand_type)
          && b == weft_scalar::mask(operand_type);
    end
  end

  always_comb begin
    result = '0;
    if (ready) result = finish(last[BITS-1], last[DIGITS+:64], last[63:0]);
  end

  wire unused = &{result_type, mode, c, last, DIVU};
endmodule
