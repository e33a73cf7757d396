// The ops that need no carry: selects, integer casts, the sign of a float, and logic.
module weft_bitwise #(
    parameter int LATENCY = 1, INTERVAL = 1, NARROW_LATENCY = 1, NARROW_INTERVAL = 1
) (
    input  logic        clk, clear, start,
    input  logic [ 5:0] op,
    input  logic [ 7:0] operand_type, result_type,
    input  logic [15:0] mode,
    input  logic [63:0] a, b, c,
    output logic        ready,
    output logic [63:0] result,
    output logic [ 1:0] trap
);
  // The ops after COPY_SIGN keep the bits of `a`.
  localparam logic [5:0] AND = 0, OR = 1, XOR = 2, SELECT = 3, LLVM_SELECT = 4, EXTEND_SIGN = 5,
      INDEX_CAST = 6, NEGATE = 7, MAGNITUDE = 8, COPY_SIGN = 9;

  function automatic logic [63:0] compute(input logic [63:0] sign);
    case (op)
      AND: compute = a & b;
      OR: compute = a | b;
      XOR: compute = a ^ b;
      SELECT, LLVM_SELECT: compute = a[0] ? b : c;
      EXTEND_SIGN, INDEX_CAST: compute = |(a & sign) ? a | ~weft_scalar::mask(operand_type) : a;
      NEGATE: compute = a ^ sign;
      MAGNITUDE: compute = a & ~sign;
      COPY_SIGN: compute = a & ~sign | b & sign;
      default: compute = a;
    endcase
  endfunction

  always_comb begin
    result = '0;
    if (start) result = compute(weft_scalar::sign_bit(operand_type));
  end
  assign ready = start;
  assign trap  = '0;

  wire unused = &{clk, clear, result_type, mode,
                  32'(LATENCY + INTERVAL + NARROW_LATENCY + NARROW_INTERVAL)};
endmodule
