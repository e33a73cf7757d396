// Keeps firings `interval` cycles apart.
module weft_pacer #(
    parameter int MAX_INTERVAL = 1
) (
    input  logic        clk,
    input  logic        clear,
    input  logic [10:0] interval,
    input  logic        fire,
    output logic        rested
);
  if (MAX_INTERVAL == 1) begin : g_every_cycle
    wire unused = &{clk, clear, interval, fire};
    assign rested = 1'b1;
  end else begin : g_countdown
    localparam int BITS = $clog2(MAX_INTERVAL);
    logic [BITS-1:0] left;

    assign rested = left == '0;

    always_ff @(posedge clk) begin
      if (clear) left <= '0;
      else if (fire) left <= BITS'(interval - 11'd1);
      else if (!rested) left <= left - 1'b1;
    end
  end
endmodule
