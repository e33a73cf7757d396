// `video.absdiff` within one cycle, which meets any latency.
module absdiff #(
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
  wire [63:0] difference = a - b;
  wire negative = difference[6'(result_type-8'd1)];

  assign result = negative ? -difference : difference;
  assign ready  = start;
  assign trap   = '0;

  wire unused = &{clk, clear, op, operand_type, mode, c,
                  32'(LATENCY + INTERVAL + NARROW_LATENCY + NARROW_INTERVAL)};
endmodule
