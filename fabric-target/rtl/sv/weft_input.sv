// One input of a unit: a FIFO of tokens, a held token, a constant or a launch argument.
module weft_input #(
    parameter int DEPTH = 2
) (
    input  logic        clk,
    input  logic        reset,
    input  logic        clear,
    input  logic        write_control,
    input  logic        write_constant,
    input  logic [63:0] config_data,
    input  logic        argument_valid,
    input  logic [15:0] argument_index,
    input  logic [63:0] argument_data,
    input  logic        in_valid,
    input  logic [63:0] in_data,
    output logic        in_ready,
    output logic        present,
    output logic        lasting,         // no firing uses its value up
    output logic [63:0] value,
    input  logic        consume
);
  localparam logic [1:0] TOKENS = 2'd0, CONSTANT = 2'd2, ARGUMENT = 2'd3;

  logic one_bit, queued;
  logic [1:0] mode;
  logic [15:0] argument;
  logic [63:0] preset, front;

  always_ff @(posedge clk) begin
    if (reset) begin
      one_bit <= 1'b0;
      mode <= TOKENS;
      argument <= 16'd0;
      preset <= 64'd0;
    end else if (write_control) begin
      one_bit <= config_data[16];
      mode <= config_data[19:18];
      argument <= config_data[47:32];
    end else if (write_constant) begin
      preset <= config_data;
    end else if (argument_valid && mode == ARGUMENT && argument == argument_index) begin
      preset <= argument_data;
    end
  end

  assign lasting = mode != TOKENS;
  assign present = mode >= CONSTANT || queued;
  assign value = mode >= CONSTANT ? preset : front;

  weft_fifo #(.DEPTH(DEPTH)) fifo (
      .clk, .clear, .one_bit,
      .push(in_valid), .data(in_data), .room(in_ready),
      .pop(consume && !lasting), .present(queued), .front
  );
endmodule
