// The value of a curve at a position in [0, 1), both with F fraction bits. One step finds the
// segment, and one follows for each degree. They start at step STEP of their core, and the rider
// travels beside them.
module weft_polynomial #(
    parameter int EVALUATOR = 0, RIDER = 1, STEP = 1, STEPS = 2, LATENCY = 1, INTERVAL = 1,
    parameter int F = weft_tables::fraction_bits(EVALUATOR)
) (
    input  logic             clk, clear, in_valid,
    input  logic [      3:0] curve,
    input  logic [    F-1:0] position,
    input  logic [RIDER-1:0] in_rider,
    output logic             out_valid,
    output logic [    F+1:0] value,
    output logic [RIDER-1:0] out_rider
);
  localparam int DEGREE = weft_tables::degree(EVALUATOR), GROUP = weft_tables::group(EVALUATOR);
  // Steps share a multiplier only if the timing has room for that.
  localparam int COUNT = INTERVAL >= GROUP && LATENCY >= STEPS ? GROUP : 1;
  localparam int STAGES = DEGREE / COUNT, TOP = weft_tables::sum_bits(EVALUATOR, DEGREE);

  logic [2:0] segment_bits;
  logic [7:0] found_row;
  logic [F-1:0] found_offset;
  logic [TOP-1:0] highest;
  always_comb begin
    segment_bits = 'x;
    found_offset = 'x;
    found_row = '0;
    if (in_valid) begin
      segment_bits = weft_tables::segment_bits(EVALUATOR, 32'(curve));
      found_offset = position << segment_bits;
      found_row = weft_tables::first_row(EVALUATOR, 32'(curve))
                + {1'b0, position[F-1-:7] >> 3'd7 - segment_bits};
    end
  end
  weft_coefficient #(EVALUATOR, DEGREE) rom (.row(found_row), .value(highest));

  for (genvar s = 0; s <= STAGES; s++) begin : stage
    localparam int LOWEST = DEGREE - s * COUNT, SUM = weft_tables::sum_bits(EVALUATOR, LOWEST);
    logic valid;
    logic [7:0] row;
    logic [F-1:0] offset;
    logic [SUM-1:0] sum;
    logic [RIDER-1:0] rider;
    if (s == 0) begin : lookup
      weft_cut #(8 + F + TOP + RIDER, STEP, STEPS, LATENCY, LATENCY) cut (
          .clk, .clear, .in_valid, .in({found_row, found_offset, highest, in_rider}),
          .out_valid(valid), .out({row, offset, sum, rider}));
    end else begin : multiply
      weft_horner #(EVALUATOR, LOWEST, COUNT, RIDER, STEP + 1 + (s - 1) * COUNT, STEPS, LATENCY) steps (
          .clk, .clear, .in_valid(stage[s-1].valid), .in_row(stage[s-1].row),
          .in_offset(stage[s-1].offset), .in_sum(stage[s-1].sum), .in_rider(stage[s-1].rider),
          .out_valid(valid), .out_row(row), .out_offset(offset), .out_sum(sum), .out_rider(rider));
    end
  end

  wire unused = &{stage[STAGES].row, stage[STAGES].offset, stage[STAGES].sum};
  assign out_valid = stage[STAGES].valid;
  assign value = stage[STAGES].sum[F+1:0];
  assign out_rider = stage[STAGES].rider;
endmodule
