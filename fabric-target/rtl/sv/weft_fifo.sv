// A FIFO of DEPTH words, or of 128 one-bit tokens in the first two of them.
// `room` and `present` come from registers, so nothing passes through within a cycle.
module weft_fifo #(
    parameter int DEPTH = 2
) (
    input  logic        clk,
    input  logic        clear,
    input  logic        one_bit,
    input  logic        push,     // only with `room`
    input  logic [63:0] data,
    output logic        room,
    input  logic        pop,      // only with `present`
    output logic        present,
    output logic [63:0] front     // 0 when empty
);
  localparam int BIT_DEPTH = 128;
  localparam int SLOT = $clog2(DEPTH);
  localparam int COUNT = DEPTH > BIT_DEPTH ? 9 : 8;

  logic [63:0] words[2**SLOT];
  logic [COUNT-1:0] head, tail;

  assign present = head != tail;
  assign room = tail - head != (one_bit ? COUNT'(BIT_DEPTH) : COUNT'(DEPTH));
  assign front = !present ? 64'd0
               : one_bit  ? 64'(words[SLOT'(head[6])][head[5:0]])
               : words[head[SLOT-1:0]];

  always_ff @(posedge clk) begin
    if (push) begin
      if (one_bit) words[SLOT'(tail[6])][tail[5:0]] <= data[0];
      else words[tail[SLOT-1:0]] <= data;
    end
    head <= clear ? '0 : head + COUNT'(pop);
    tail <= clear ? '0 : tail + COUNT'(push);
  end
endmodule
