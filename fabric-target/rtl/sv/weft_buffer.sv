// A FIFO from a switch back to the same switch.
module weft_buffer #(
    parameter int DEPTH = 2
) (
    input  logic        clk,
    input  logic        reset,
    input  logic        clear,
    input  logic        configure,
    input  logic        set_one_bit,
    input  logic        in_valid,
    input  logic [63:0] in_data,
    output logic        in_ready,
    output logic        out_valid,
    output logic [63:0] out_data,
    input  logic        out_ready
);
  logic one_bit, present;

  always_ff @(posedge clk) begin
    if (reset) one_bit <= 1'b0;
    else if (configure) one_bit <= set_one_bit;
  end

  assign out_valid = present && out_ready;

  weft_fifo #(.DEPTH(DEPTH)) fifo (
      .clk, .clear, .one_bit,
      .push(in_valid), .data(in_data), .room(in_ready),
      .pop(out_valid), .present, .front(out_data)
  );
endmodule
