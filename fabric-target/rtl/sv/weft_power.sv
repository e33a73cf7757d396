// An integer's power. For each bit of the exponent, from the highest, it squares and then multiplies
// by the base or by 1. A product takes two steps on one multiplier of 64 bits by 32.
module weft_power #(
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
  localparam int TOTAL = 4 * 64, NARROW_TOTAL = 4 * 32;
  localparam int STEPS = weft_schedule::steps(TOTAL, LATENCY, NARROW_TOTAL, NARROW_LATENCY);
  localparam int CYCLES = weft_schedule::cycles(TOTAL, STEPS);
  localparam int NARROW_CYCLES = weft_schedule::cycles(NARROW_TOTAL, STEPS);
  localparam int ENGINES = weft_schedule::engines(
      CYCLES, LATENCY, INTERVAL, NARROW_CYCLES, NARROW_LATENCY, NARROW_INTERVAL);
  localparam int LANES = ENGINES == 0 ? 1 : ENGINES;
  localparam int BITS = 9 + 4 * 64;

  wire narrow = operand_type <= 32;

  function automatic logic [BITS-1:0] advance(input logic [BITS-1:0] now);
    logic [8:0] steps_left;
    logic [63:0] base, exponent, partial, power, factor, product;
    {steps_left, base, exponent, partial, power} = now;
    for (int i = 0; i < STEPS; i++) begin
      if (steps_left != 0) begin
        steps_left -= 9'd1;
        factor  = steps_left[1] ? power : exponent[steps_left[7:2]] ? base : 64'd1;
        product = power * {32'd0, steps_left[0] ? factor[31:0] : factor[63:32]};
        if (steps_left[0]) partial = product;
        else power = partial + (product << 32);
      end
    end
    advance = {steps_left, base, exponent, partial, power};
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

  logic negative, vanishes;
  always_comb begin
    negative = 0;
    vanishes = 0;
    first = '0;
    trap = '0;
    if (start) begin
      negative = |(b & weft_scalar::sign_bit(operand_type));
      // A negative power rounds to 0, except that of 1 or -1, where only its parity counts.
      vanishes = negative && a != 1 && a != weft_scalar::mask(operand_type);
      first = {9'(narrow ? NARROW_TOTAL : TOTAL), vanishes ? 64'd0 : a, b, 64'd0, 64'd1};
      trap[0] = negative && a == 0;
    end
  end
  assign result = last[63:0];

  wire unused = &{op, result_type, mode, c, last};
endmodule
