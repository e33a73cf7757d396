// COUNT steps of Horner's rule on one multiplier, a cycle each: those that add the coefficients of
// the powers from LOWEST + COUNT - 1 down to LOWEST. They start at step STEP of their core.
//
// More than one step needs a register for each, and operations at least COUNT cycles apart.
module weft_horner #(
    parameter int EVALUATOR = 0, LOWEST = 0, COUNT = 1, RIDER = 1, STEP = 1, STEPS = 2, LATENCY = 1,
    parameter int F = weft_tables::fraction_bits(EVALUATOR),
    parameter int IN = weft_tables::sum_bits(EVALUATOR, LOWEST + COUNT),
    parameter int OUT = weft_tables::sum_bits(EVALUATOR, LOWEST)
) (
    input  logic             clk, clear, in_valid,
    input  logic [      7:0] in_row,
    input  logic [    F-1:0] in_offset,
    input  logic [   IN-1:0] in_sum,
    input  logic [RIDER-1:0] in_rider,
    output logic             out_valid,
    output logic [      7:0] out_row,
    output logic [    F-1:0] out_offset,
    output logic [  OUT-1:0] out_sum,
    output logic [RIDER-1:0] out_rider
);
  localparam int SUM = weft_tables::sum_bits(EVALUATOR, LOWEST + 1);
  localparam int OFFSET = weft_tables::offset_bits(EVALUATOR, LOWEST);

  logic [COUNT-1:0] active;  // bit n: this cycle adds the coefficient of LOWEST + n
  logic [7:0] row;
  logic [OFFSET-1:0] offset;
  logic [SUM-1:0] sum;

  logic [COUNT*OUT-1:0] coefficients;
  for (genvar n = 0; n < COUNT; n++) begin : power
    localparam int BITS = weft_tables::sum_bits(EVALUATOR, LOWEST + n);
    logic signed [BITS-1:0] value;
    weft_coefficient #(EVALUATOR, LOWEST + n) rom (.row, .value);
    assign coefficients[n*OUT+:OUT] = OUT'(value);
  end

  // With its sign flipped the sum is unsigned, and too great by a power of two. Taking that out
  // again is cheaper than a signed multiplier.
  logic [SUM-1:0] biased;
  logic [SUM+OFFSET-1:0] product;
  logic [OUT-1:0] coefficient, next;
  wire unused = &product[OFFSET-1:0];
  always_comb begin
    biased = 'x;
    product = 'x;
    coefficient = 'x;
    next = 'x;
    if (active != 0) begin
      coefficient = '0;
      for (int n = 0; n < COUNT; n++) if (active[n]) coefficient = coefficients[n*OUT+:OUT];
      biased = {!sum[SUM-1], sum[SUM-2:0]};
      product = (SUM + OFFSET)'(biased) * (SUM + OFFSET)'(offset)
              - ((SUM + OFFSET)'(offset) << SUM - 1);
      next = coefficient + {{OUT - SUM{product[SUM+OFFSET-1]}}, product[OFFSET+:SUM]};
    end
  end

  if (COUNT == 1) begin : once
    assign {active, row, offset, sum} = {in_valid, in_row, in_offset[F-1-:OFFSET], in_sum};
    weft_cut #(8 + F + OUT + RIDER, STEP, STEPS, LATENCY, LATENCY) cut (
        .clk, .clear, .in_valid, .in({in_row, in_offset, next, in_rider}),
        .out_valid, .out({out_row, out_offset, out_sum, out_rider}));
  end else begin : looped
    logic [COUNT-2:0] later;
    assign active = {in_valid, later};
    assign row = in_valid ? in_row : out_row;
    assign offset = in_valid ? in_offset[F-1-:OFFSET] : out_offset[F-1-:OFFSET];
    assign sum = in_valid ? {{SUM - IN{in_sum[IN-1]}}, in_sum} : out_sum[SUM-1:0];
    always_ff @(posedge clk) begin
      {later, out_valid} <= clear ? '0 : active;
      if (active != 0) out_sum <= next;
      if (in_valid) begin
        out_row <= in_row;
        out_offset <= in_offset;
        out_rider <= in_rider;
      end
    end
  end
endmodule
