// Starts a launch, and says how it ended.
module weft_control (
    input  logic        clk,
    input  logic        reset,
    input  logic        launch,
    input  logic        unfinished,  // a result has no token, or an access waits for a bank
    input  logic [ 2:0] new_cause,
    input  logic [31:0] new_unit,
    output logic        clear,       // held from `reset` to the first launch, so nothing runs
    output logic        running,     // memory may be accessed
    output logic        done,
    output logic        trap,
    output logic [31:0] trap_unit,
    output logic [ 2:0] trap_cause
);
  logic launched, was_done;

  assign clear = reset || launch || !launched;
  assign trap = trap_cause != weft_pkg::NO_TRAP;
  assign done = was_done || launched && !unfinished && !trap;
  assign running = launched && !done && !trap;

  // Memory reports an error a cycle late, so that one may belong to a launch that is done.
  wire counts = running || !trap && new_cause >= weft_pkg::WILD_LOAD;

  always_ff @(posedge clk) begin
    launched <= !reset && (launch || launched);
    was_done <= !clear && done;
    if (clear) begin
      trap_cause <= weft_pkg::NO_TRAP;
      trap_unit  <= 32'd0;
    end else if (counts) begin
      trap_cause <= new_cause;
      trap_unit  <= new_unit;
    end
  end
endmodule
