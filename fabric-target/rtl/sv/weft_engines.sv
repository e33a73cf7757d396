// The registers of a recurrence, for engines that take operations in turn. An engine loads `first`,
// then replaces its `state` with `next` once a cycle, and then offers it as `last`. All operations
// of a launch take equally long, so they finish in order.
module weft_engines #(
    parameter int BITS = 1, CYCLES = 1, NARROW_CYCLES = 1,
    // With 0 engines, `first` passes through `next` to `last` within the cycle.
    parameter int ENGINES = 1, LANES = ENGINES == 0 ? 1 : ENGINES
) (
    input  logic                  clk, clear, start, narrow,
    input  logic [      BITS-1:0] first,
    output logic [     LANES-1:0] busy,
    output logic [LANES*BITS-1:0] state,
    input  logic [LANES*BITS-1:0] next,
    output logic                  ready,
    output logic [      BITS-1:0] last
);
  if (ENGINES == 0) begin : at_once
    assign busy  = start;
    assign state = first;
    assign last  = next;
    assign ready = start;
    wire unused = &{clk, clear, narrow, 32'(CYCLES + NARROW_CYCLES)};
  end else begin : in_turn
    localparam int COUNT_BITS = $clog2(CYCLES + 1);
    logic [LANES-1:0] turn, done;

    always_ff @(posedge clk)
      if (clear) turn <= 1;
      else if (start) turn <= turn << 1 | turn >> LANES - 1;

    for (genvar e = 0; e < LANES; e++) begin : engine
      logic [COUNT_BITS-1:0] cycles_left;
      assign busy[e] = cycles_left != 0;
      always_ff @(posedge clk) begin
        if (start && turn[e]) begin
          state[e*BITS+:BITS] <= first;
          cycles_left <= COUNT_BITS'(narrow ? NARROW_CYCLES : CYCLES);
        end else if (busy[e]) begin
          state[e*BITS+:BITS] <= next[e*BITS+:BITS];
          cycles_left <= cycles_left - 1'b1;
        end
        if (clear) cycles_left <= '0;
        done[e] <= cycles_left == 1 && !clear;
      end
    end

    assign ready = |done;
    always_comb begin
      last = '0;
      for (int e = 0; e < LANES; e++) if (done[e]) last = state[e*BITS+:BITS];
    end
  end
endmodule
