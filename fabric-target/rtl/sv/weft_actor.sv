// Runs any actor but a load or a store, with the timing that its unit declares.
module weft_actor #(
    parameter bit COUNTS = 1,
    parameter int MAX_DELAY = 0,
    parameter int MAX_INTERVAL = 1,
    parameter int MAX_CAPACITY = 1
) (
    input  logic        clk,
    input  logic        clear,
    input  logic [ 3:0] actor,
    input  logic [ 7:0] operand_type,
    input  logic [ 7:0] result_type,
    input  logic        is_signed,
    input  logic [ 2:0] arity,
    input  logic [10:0] delay,         // the latency less one
    input  logic [10:0] interval,
    input  logic [10:0] capacity,      // of firings under way
    input  logic [ 2:0] present,
    input  logic [ 2:0] lasting,
    input  logic [63:0] a, b, c,
    output logic [ 2:0] consume,
    output logic        core_start,
    input  logic        core_ready,
    input  logic [63:0] core_result,
    output logic [ 1:0] out_valid,
    output logic [63:0] out0_data, out1_data,
    input  logic [ 1:0] out_ready,
    output logic        busy
);
  logic enabled, rested, room, offering, in_pipeline;
  logic [2:0] consumed;
  logic [1:0] new_lanes, lanes;
  logic [63:0] steered;

  wire computes = actor == weft_pkg::COMPUTE;
  wire [63:0] new_value = computes ? core_result & weft_scalar::mask(result_type) : steered;
  wire willing = enabled && rested && room;
  wire leave = offering && (lanes & ~out_ready) == 2'b00;
  // With no delay, a firing is its outputs leaving.
  wire direct = MAX_DELAY == 0 || delay == 11'd0;
  wire fire = direct ? leave : willing;

  // A core with no delay has no state, so it may start again while its result cannot leave. That
  // keeps the switches' `ready` off the arithmetic path.
  assign core_start = computes && willing;
  assign consume = fire ? consumed : 3'b000;
  assign out_valid = leave ? lanes : 2'b00;
  assign out1_data = actor == weft_pkg::STREAM ? 64'(lanes[0]) : out0_data;
  assign busy = fire || leave || in_pipeline || !rested;

  weft_rule #(.COUNTS(COUNTS)) rule (
      .clk, .clear, .actor, .operand_type, .is_signed, .arity, .present, .lasting, .a, .b, .c,
      .enabled, .consumed, .lanes(new_lanes), .value(steered), .fire
  );
  weft_pacer #(.MAX_INTERVAL(MAX_INTERVAL)) pacer (.clk, .clear, .interval, .fire, .rested);

  if (MAX_DELAY == 0) begin : g_direct
    wire unused = &{capacity, core_ready};
    assign room = 1'b1;
    assign in_pipeline = 1'b0;
    assign offering = willing;
    assign lanes = new_lanes;
    assign out0_data = new_value;
  end else begin : g_pipelined
    logic ripe;

    // A direct firing finds the pipeline empty, so its outputs pass straight through.
    assign offering = direct ? willing : ripe;

    // A core's result comes after its firing, when the rule may be spent and name no lane.
    weft_pipeline #(.MAX_DELAY(MAX_DELAY), .MAX_CAPACITY(MAX_CAPACITY)) pipeline (
        .clk, .clear, .delay, .capacity, .room,
        .fire(!direct && willing),
        .computed(!direct && (computes ? core_ready : willing)),
        .computed_lanes(computes ? 2'b01 : new_lanes), .computed_value(new_value),
        .offering(ripe), .lanes, .value(out0_data), .leave(!direct && leave), .busy(in_pipeline)
    );
  end
endmodule
