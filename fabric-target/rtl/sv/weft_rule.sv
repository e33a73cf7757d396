// The firing rule of every actor but loads and stores, with what it remembers between firings.
// It describes the next firing, which takes effect only with `fire`.
module weft_rule #(
    parameter bit COUNTS = 1  // whether it has the adder of `stream` and `accumulate`
) (
    input  logic        clk,
    input  logic        clear,
    input  logic [ 3:0] actor,
    input  logic [ 7:0] operand_type,
    input  logic        is_signed,
    input  logic [ 2:0] arity,
    input  logic [ 2:0] present,
    input  logic [ 2:0] lasting,
    input  logic [63:0] a, b, c,
    output logic        enabled,
    output logic [ 2:0] consumed,
    output logic [ 1:0] lanes,         // the outputs that get a token
    output logic [63:0] value,
    input  logic        fire
);
  // OVERFLOWED: a stream's counter left its type. SPENT: it runs once per launch, and has.
  localparam logic [1:0] IDLE = 2'd0, RUNNING = 2'd1, OVERFLOWED = 2'd2, SPENT = 2'd3;

  logic [1:0] state, next_state, finished;
  logic [2:0] all, starting, needed;
  logic [63:0] counter, next_counter, mask, sign;
  logic running, phase;

  always_comb begin
    enabled = 1'b0;
    {consumed, lanes, needed, all, starting} = '0;
    {running, phase, finished, next_state} = '0;
    value = '0;
    next_counter = '0;
    mask = '0;
    sign = '0;
    if (actor != weft_pkg::OFF && state != SPENT) begin
      all = ~(3'b111 << arity);
      starting = actor == weft_pkg::ITERATE ? 3'b001 : all;
      finished = (lasting & starting) == starting ? SPENT : IDLE;
      running = state != IDLE;
      phase = a != 64'd0;

      // A strict actor does this, and the others differ from it below.
      enabled = 1'b1;
      needed = all;
      consumed = all;
      lanes = 2'b01;
      value = a;
      next_state = finished;
      case (actor)
        weft_pkg::COMPUTE, weft_pkg::SYNC: ;
        weft_pkg::STREAM:
        if (COUNTS) begin
          mask = weft_scalar::mask(operand_type);
          // Flipping the sign bit turns the signed order into the unsigned one.
          if (is_signed) sign = weft_scalar::sign_bit(operand_type);
          if (running) value = counter;
          lanes = 2'b10;
          if (state != OVERFLOWED && (value ^ sign) < (b ^ sign)) begin
            consumed = 3'b000;
            lanes = 2'b11;
            next_counter = (value + c) & mask;
            next_state = (next_counter ^ sign) < (value ^ sign) ? OVERFLOWED : RUNNING;
          end
        end
        weft_pkg::ITERATE: begin
          needed = running ? 3'b010 : 3'b001;
          consumed = needed;
          if (running) value = b;
          if (value != 64'd0) next_state = RUNNING;
        end
        weft_pkg::CARRY, weft_pkg::ACCUMULATE: begin
          needed = running ? 3'b101 : 3'b011;
          consumed = needed;
          lanes = phase ? 2'b01 : 2'b10;
          value = running ? c : b;
          if (phase) next_state = RUNNING;
          if (COUNTS && actor == weft_pkg::ACCUMULATE) begin
            // The counter is 0 while idle, so the initial value passes unchanged.
            value = (counter + value) & weft_scalar::mask(operand_type);
            if (phase) next_counter = value;
          end
        end
        weft_pkg::REPEAT: begin
          lanes = {1'b0, phase};
          value = b;
          if (phase) begin
            consumed = 3'b001;
            next_state = IDLE;
          end
        end
        weft_pkg::AWAIT: begin
          needed = {1'b0, phase, 1'b1};
          consumed = needed;
          lanes = {1'b0, !phase};
          value = 64'd1;
          if (phase) next_state = IDLE;
        end
        weft_pkg::MUX: begin
          needed = phase ? 3'b101 : 3'b011;
          consumed = needed;
          value = phase ? c : b;
        end
        weft_pkg::DEMUX: begin
          lanes = phase ? 2'b10 : 2'b01;
          value = b;
        end
        default: enabled = 1'b0;
      endcase
      if ((present & needed) != needed) enabled = 1'b0;
    end
  end

  always_ff @(posedge clk) begin
    if (clear) begin
      state   <= IDLE;
      counter <= 64'd0;
    end else if (fire) begin
      state   <= next_state;
      counter <= next_counter;
    end
  end
endmodule
