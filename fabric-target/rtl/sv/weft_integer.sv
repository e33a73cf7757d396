// Integer arithmetic in one cycle. All ops share one adder, one funnel shifter and one bit counter.
module weft_integer #(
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
  localparam logic [5:0] ADD = 0, SADD_SAT = 1, UADD_SAT = 2, SUB = 3, SSUB_SAT = 4, USUB_SAT = 5,
      ABS = 6, CMPI = 7, ICMP = 8, SCMP = 9, UCMP = 10, MINS = 11, MINU = 12, MAXS = 13, MAXU = 14,
      CTLZ = 15, CTTZ = 16, CTPOP = 17, SHL = 18, SSHL_SAT = 19, USHL_SAT = 20, SHRS = 21,
      SHRU = 22, FSHL = 23, FSHR = 24, BSWAP = 25, BITREVERSE = 26;

  // Byte i is 256 ** i modulo `width`. Only constants come here.
  function automatic logic [63:0] byte_weights(input int width);
    byte_weights = '0;
    for (int i = 0; i < 8; i++) byte_weights[8*i+:8] = 8'((64'd1 << 8 * i) % 64'(width));
  endfunction
  wire [63:0] weights_by_width[0:63];
  for (genvar w = 1; w <= 64; w++) begin : weights_table
    localparam logic [63:0] WEIGHTS = byte_weights(w);
    assign weights_by_width[w%64] = WEIGHTS;
  end

  // Weighing the bytes leaves 11 steps of long division in place of 64.
  function automatic logic [6:0] modulo(input logic [63:0] value, input logic [6:0] width);
    logic [63:0] weights;
    logic [16:0] folded;
    weights = weights_by_width[width[5:0]];
    folded  = '0;
    for (int i = 0; i < 8; i++) folded += 17'(value[8*i+:8]) * 17'(weights[8*i+:6]);
    modulo = 7'(folded[16:11]);
    for (int i = 10; i >= 0; i--) begin
      modulo = {modulo[5:0], folded[i]};
      if (modulo >= width) modulo -= width;
    end
  endfunction

  // Exchanges each run of `distance` bits that `lower` marks with the run above it.
  function automatic logic [63:0] exchange(input logic [63:0] value, lower, input int distance);
    exchange = (value & lower) << distance | value >> distance & lower;
  endfunction

  function automatic logic [63:0] reversed(input logic [63:0] value, input logic within_bytes);
    reversed = {value[31:0], value[63:32]};
    reversed = exchange(reversed, {2{32'h0000ffff}}, 16);
    reversed = exchange(reversed, {4{16'h00ff}}, 8);
    if (within_bytes) begin
      reversed = exchange(reversed, {8{8'h0f}}, 4);
      reversed = exchange(reversed, {8{8'h33}}, 2);
      reversed = exchange(reversed, {8{8'h55}}, 1);
    end
  endfunction

  function automatic logic [63:0] shifted(input logic [6:0] width, input logic [63:0] extended);
    logic [63:0] high, low;
    logic [6:0] amount, spare;
    spare = 7'd64 - width;
    amount = |b[63:6] ? 7'd64 : b[6:0];
    high = a;
    low = '0;
    case (op)
      SHRS: {high, low} = {{64{extended[63]}}, extended};
      SHRU: {high, low} = {64'd0, a};
      FSHL, FSHR: begin
        low = b << spare[5:0];
        amount = modulo(c, width);
        amount = op == FSHL ? 7'd64 - amount : spare + amount;
      end
      BSWAP, BITREVERSE: begin
        high = '0;
        low = reversed(a, op == BITREVERSE);
        amount = spare;
      end
      default: amount = 7'd64 - amount;
    endcase
    shifted = amount[6] ? high : 64'({high, low} >> amount[5:0]);
  endfunction

  // The bits set, the trailing zeros, or the leading bits that equal `fill`.
  function automatic logic [6:0] counted(input logic [63:0] mask, input logic fill);
    logic [63:0] marks;
    marks = a;
    if (op == CTTZ) begin
      for (int i = 0; i < 6; i++) marks |= marks << (1 << i);
    end else if (op != CTPOP) begin
      if (fill) marks ^= mask;
      for (int i = 0; i < 6; i++) marks |= marks >> (1 << i);
    end
    if (op != CTPOP) marks = ~marks & mask;
    counted = 7'($countones(marks));
  endfunction

  // Predicates are eq, ne, then lt, le, gt, ge with sign, and those four without.
  function automatic logic holds(input logic less_signed, less, equal);
    case (mode[3:0])
      0: holds = equal;
      1: holds = !equal;
      2: holds = less_signed;
      3: holds = less_signed || equal;
      4: holds = !less_signed && !equal;
      5: holds = !less_signed;
      6: holds = less;
      7: holds = less || equal;
      8: holds = !less && !equal;
      default: holds = !less;
    endcase
  endfunction

  function automatic logic [63:0] compute(input logic [63:0] mask, sign);
    logic [63:0] limit, left, right, sum, moved;
    logic [6:0] count;
    logic negative, subtracts, carry, less, less_signed, differ, overflows;
    negative = |(a & sign);
    differ = |((a ^ b) & sign);
    limit = negative ? sign : mask >> 1;

    if (op < CTLZ) begin
      subtracts = op >= SUB;
      left = op == ABS ? '0 : a;
      right = (op == ABS ? a : b) ^ {64{subtracts}};
      sum = left + right + 64'(subtracts);
      // Out of the type's highest bit.
      carry = |((left & right | (left | right) & ~sum) & sign);
      less = !carry;
      less_signed = less ^ differ;
      overflows = differ == subtracts && |((a ^ sum) & sign);
      case (op)
        SADD_SAT, SSUB_SAT: compute = overflows ? limit : sum;
        UADD_SAT: compute = carry ? mask : sum;
        USUB_SAT: compute = less ? '0 : sum;
        ABS: compute = negative ? sum : a;
        CMPI, ICMP: compute = 64'(holds(less_signed, less, a == b));
        SCMP: compute = {{63{less_signed}}, a != b};
        UCMP: compute = {{63{less}}, a != b};
        MINS: compute = less_signed ? a : b;
        MINU: compute = less ? a : b;
        MAXS: compute = less_signed ? b : a;
        MAXU: compute = less ? b : a;
        default: compute = sum;
      endcase
    end else begin
      count = counted(mask, op == SSHL_SAT && negative);
      moved = shifted(weft_scalar::width(operand_type), negative ? a | ~mask : a);
      case (op)
        CTLZ, CTTZ, CTPOP: compute = 64'(count);
        SSHL_SAT: compute = a != 0 && b >= 64'(count) ? limit : moved;
        USHL_SAT: compute = a != 0 && b > 64'(count) ? mask : moved;
        default: compute = moved;
      endcase
    end
  endfunction

  always_comb begin
    result = '0;
    if (start) result = compute(weft_scalar::mask(operand_type), weft_scalar::sign_bit(operand_type));
  end
  assign ready = start;
  assign trap  = '0;

  wire unused = &{clk, clear, result_type, mode[15:4], ADD, SHL,
                  32'(LATENCY + INTERVAL + NARROW_LATENCY + NARROW_INTERVAL)};
endmodule
