// The one-argument functions of the fast special-math unit.
module weft_fast #(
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
  wire unused = &{LATENCY == INTERVAL, op[5:3], operand_type, result_type, mode, a[63:32], b, c};
  assign trap = 0;
  assign result[63:32] = 0;

  weft_unary #(weft_tables::FAST, NARROW_LATENCY, NARROW_INTERVAL) datapath (
      .clk, .clear, .start, .op(op[2:0]), .x(a[31:0]), .ready, .result(result[31:0]));
endmodule
