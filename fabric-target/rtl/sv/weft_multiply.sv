// The low half of a product: three products of 32 bits by 32, and in a second stage their sum.
module weft_multiply #(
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
  if (LATENCY == 1 || NARROW_LATENCY == 1) begin : one_stage
    assign ready  = start;
    assign result = a * b;
    wire unused = &{clk, clear};
  end else begin : two_stages
    logic [63:0] low;
    logic [31:0] across, down;
    always_ff @(posedge clk) begin
      ready <= start && !clear;
      if (start) begin
        low <= 64'(a[31:0]) * 64'(b[31:0]);
        across <= a[63:32] * b[31:0];
        down <= a[31:0] * b[63:32];
      end
    end
    assign result = {low[63:32] + across + down, low[31:0]};
  end
  assign trap = '0;

  wire unused_inputs = &{op, operand_type, result_type, mode, c, 32'(INTERVAL + NARROW_INTERVAL)};
endmodule
