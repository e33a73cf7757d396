// A unit's function register.
module weft_function (
    input  logic        clk,
    input  logic        reset,
    input  logic        write,
    input  logic [50:0] config_data,
    output logic [15:0] opcode,        // 1 + the op's place in the unit's list, or 0
    output logic [ 7:0] operand_type,
    output logic [ 7:0] result_type,
    output logic [15:0] mode,
    output logic [ 2:0] arity
);
  logic [50:0] fields;

  always_ff @(posedge clk) begin
    if (reset) fields <= '0;
    else if (write) fields <= config_data;
  end

  assign {arity, mode, result_type, operand_type, opcode} = fields;
endmodule
