// The boundary after step STEP (from 1) of a core of STEPS steps: a register, or only wires.
//
// The lesser of the two latencies allows one register fewer than itself, and those are spread
// evenly over the boundaries. A core with more latency than steps is ready early.
module weft_cut #(
    parameter int WIDTH = 1, STEP = 1, STEPS = 2, LATENCY = 1, NARROW_LATENCY = 1
) (
    input  logic             clk,
    input  logic             clear,
    input  logic             in_valid,
    input  logic [WIDTH-1:0] in,
    output logic             out_valid,
    output logic [WIDTH-1:0] out
);
  localparam int LEAST = LATENCY < NARROW_LATENCY ? LATENCY : NARROW_LATENCY;
  localparam int CYCLES = LEAST < STEPS ? LEAST : STEPS;

  if ((STEP - 1) * CYCLES / STEPS != STEP * CYCLES / STEPS) begin : registered
    always_ff @(posedge clk) begin
      out_valid <= in_valid && !clear;
      if (in_valid) out <= in;
    end
  end else begin : wired
    wire unused = &{clk, clear};
    assign out_valid = in_valid;
    assign out = in;
  end
endmodule
