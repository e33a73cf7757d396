// The firings that a unit has under way. Each one's outputs are offered in order, from exactly
// `delay` cycles after it fired, however early they were computed.
module weft_pipeline #(
    parameter int MAX_DELAY = 1,
    parameter int MAX_CAPACITY = 2
) (
    input  logic        clk,
    input  logic        clear,
    input  logic [10:0] delay,
    input  logic [10:0] capacity,
    output logic        room,
    input  logic        fire,
    input  logic        computed,        // at most `delay` cycles after each `fire`
    input  logic [ 1:0] computed_lanes,
    input  logic [63:0] computed_value,
    output logic        offering,
    output logic [ 1:0] lanes,
    output logic [63:0] value,
    input  logic        leave,
    output logic        busy
);
  localparam int SLOT = MAX_CAPACITY > 2 ? $clog2(MAX_CAPACITY) : 1;

  logic [ 1:0] kept_lanes [2**SLOT];
  logic [63:0] kept_values[2**SLOT];
  // How many firings have reached each stage.
  logic [SLOT:0] fired, kept, ripe, gone;

  wire [SLOT:0] under_way = fired - gone;
  assign room = 11'(under_way) < capacity;
  assign offering = ripe != gone;
  assign busy = ripe != fired;
  // A result that is computed in its last cycle goes straight out.
  assign lanes = kept == gone ? computed_lanes : kept_lanes[gone[SLOT-1:0]];
  assign value = kept == gone ? computed_value : kept_values[gone[SLOT-1:0]];

  weft_timer #(.SLOT(SLOT), .MAX_DELAY(MAX_DELAY)) timer (
      .clk, .clear, .delay, .mark(fire), .count(fired + 1'b1), .ripe
  );

  always_ff @(posedge clk) begin
    if (clear) begin
      fired <= '0;
      kept  <= '0;
      gone  <= '0;
    end else begin
      if (fire) fired <= fired + 1'b1;
      if (computed) begin
        kept_lanes[kept[SLOT-1:0]] <= computed_lanes;
        kept_values[kept[SLOT-1:0]] <= computed_value;
        kept <= kept + 1'b1;
      end
      if (leave) gone <= gone + 1'b1;
    end
  end
endmodule
