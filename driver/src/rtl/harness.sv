// The Fabric, with a register before each input and its banks as arrays.
//
// Logic that an input of the top module reaches is compiled twice by Verilator, and runs on every
// call. The registers leave no such logic, so `next_*` are the inputs of the next cycle.
module weft_harness #(
    parameter int BANKS = 1
) (
    input  logic        clk,
    input  logic        next_reset,
    input  logic        next_config_valid,
    input  logic        next_argument_valid,
    input  logic        next_launch,
    input  logic [31:0] next_address,
    input  logic [63:0] next_data,
    input  logic        next_ready[BANKS],
    input  logic        next_error[BANKS],
    input  logic [63:0] next_rdata[BANKS],
    output logic        done,
    output logic        active,
    output logic        trap,
    output logic [ 2:0] trap_cause,
    output logic [31:0] trap_unit,
    output logic [63:0] result_data,
    output logic        valid[BANKS],
    output logic        write[BANKS],
    output logic [ 7:0] mask[BANKS],
    output logic [60:0] word[BANKS],
    output logic [63:0] wdata[BANKS]
);
  logic reset, config_valid, argument_valid, launch;
  logic [31:0] address;
  logic [63:0] data;
  logic [BANKS-1:0] mem_valid, mem_write, mem_ready, mem_error;
  logic [BANKS*8-1:0] mem_mask;
  logic [BANKS*61-1:0] mem_word;
  logic [BANKS*64-1:0] mem_wdata, mem_rdata;

  always_ff @(posedge clk) begin
    reset <= next_reset;
    config_valid <= next_config_valid;
    argument_valid <= next_argument_valid;
    launch <= next_launch;
    address <= next_address;
    data <= next_data;
  end

  for (genvar b = 0; b < BANKS; b++) begin : bank
    always_ff @(posedge clk) begin
      mem_ready[b] <= next_ready[b];
      mem_error[b] <= next_error[b];
      mem_rdata[b*64+:64] <= next_rdata[b];
    end
    assign valid[b] = mem_valid[b];
    assign write[b] = mem_write[b];
    assign mask[b]  = mem_mask[b*8+:8];
    assign word[b]  = mem_word[b*61+:61];
    assign wdata[b] = mem_wdata[b*64+:64];
  end

  weft_fabric fabric (
      .config_address(address),
      .config_data(data),
      .argument_index(address[15:0]),
      .argument_data(data),
      .result_index(address[15:0]),
      .*
  );
endmodule
