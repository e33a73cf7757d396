// One track of a link, with a register of two tokens that a route uses or bypasses.
//
// Bypassed tracks join switches into loops. A route is a tree, so no configuration closes one.
/* verilator lint_off UNOPTFLAT */
module weft_track #(
    parameter int WIDTH = 64
) (
    input  logic             clk,
    input  logic             reset,
    input  logic             clear,
    input  logic             configure,
    input  logic             set_registered,
    input  logic             in_valid,
    input  logic [WIDTH-1:0] in_data,
    output logic             in_ready,
    output logic             out_valid,
    output logic [WIDTH-1:0] out_data,
    input  logic             out_ready
);
  logic registered;
  logic [1:0] count;
  logic [WIDTH-1:0] first, second;

  assign in_ready  = registered ? !count[1] : out_ready;
  assign out_valid = registered ? count != 2'd0 && out_ready : in_valid;
  assign out_data  = registered ? first : in_data;

  always_ff @(posedge clk) begin
    if (clear) begin
      count <= 2'd0;
      if (reset) registered <= 1'b0;
      else if (configure) registered <= set_registered;
    end else if (registered) begin
      if (count == 2'd0 || out_ready) first <= count[1] ? second : in_data;
      if (in_valid) second <= in_data;
      count <= count + 2'(in_valid) - 2'(count != 2'd0 && out_ready);
    end
  end
endmodule
