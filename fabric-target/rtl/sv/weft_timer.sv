// Says how many firings may offer their outputs: `ripe` takes the value of `count` exactly
// `delay` cycles after a `mark`. At most 2**SLOT marks are under way, and `delay` is at least 1.
module weft_timer #(
    parameter int SLOT = 1,
    parameter int MAX_DELAY = 1
) (
    input  logic          clk,
    input  logic          clear,
    input  logic [  10:0] delay,
    input  logic          mark,
    input  logic [SLOT:0] count,
    output logic [SLOT:0] ripe
);
  wire unused = &delay;

  if (MAX_DELAY == 1) begin : g_next_cycle
    always_ff @(posedge clk) begin
      if (clear) ripe <= '0;
      else if (mark) ripe <= count;
    end
  end else begin : g_deadlines
    localparam int TIME = $clog2(MAX_DELAY);
    logic [TIME-1:0] now;
    logic [TIME-1:0] deadlines[2**SLOT];
    logic [SLOT:0] counts[2**SLOT];
    logic [SLOT:0] head, tail, reached;

    wire due = head != tail && deadlines[head[SLOT-1:0]] == now;
    assign ripe = due ? counts[head[SLOT-1:0]] : reached;

    always_ff @(posedge clk) begin
      if (clear) begin
        now <= '0;
        head <= '0;
        tail <= '0;
        reached <= '0;
      end else if (mark || head != tail) begin
        if (mark) begin
          deadlines[tail[SLOT-1:0]] <= now + TIME'(delay);
          counts[tail[SLOT-1:0]] <= count;
          tail <= tail + 1'b1;
        end
        if (due) head <= head + 1'b1;
        now <= now + 1'b1;
        reached <= ripe;
      end
    end
  end
endmodule
