// What the floating-point cores share: unpacking and rounding for f16, f32 and f64.
//
// `ty` is a core's `operand_type` or `result_type`, and `bits` is zero-extended. Whatever its
// type, a finite float unpacks to
//
//     (-1)^sign * significand * 2^(exponent - 63)
//
// which is *normalized* if bit 63 of the significand is set. A datapath computes in this form,
// ORs what it drops into bit 0, normalizes, and calls `round`. NaNs and infinities bypass it.
//
// The larger functions are marked `no_inline_task`, so that a model holds one copy of each.
package weft_float;
  /* verilator lint_off UNUSEDPARAM */  // A Fabric may have only some of the cores.
  localparam logic [7:0] F16 = 65, F32 = 66;
  // Directions of rounding, numbered as `arith.truncf` numbers them.
  localparam logic [2:0] TO_EVEN = 0, DOWNWARD = 1, UPWARD = 2, TO_ZERO = 3, TIES_AWAY = 4;
  /* verilator lint_on UNUSEDPARAM */

  function automatic logic [63:0] sign_bit(input logic [7:0] ty, input logic negative);
    sign_bit = {64{negative}} & (ty == F16 ? 64'h8000 : ty == F32 ? 64'h8000_0000 : 64'd1 << 63);
  endfunction

  // Positive infinity, which is also the mask of the exponent field.
  function automatic logic [63:0] infinity(input logic [7:0] ty);
    infinity = ty == F16 ? 64'h7c00 : ty == F32 ? 64'h7f80_0000 : 64'h7ff << 52;
  endfunction

  // The NaN that all arithmetic gives: positive, quiet and with no payload.
  function automatic logic [63:0] nan(input logic [7:0] ty);
    nan = ty == F16 ? 64'h7e00 : ty == F32 ? 64'h7fc0_0000 : 64'h7ff8 << 48;
  endfunction

  function automatic logic signed [15:0] bias(input logic [7:0] ty);
    bias = ty == F16 ? 16'sd15 : ty == F32 ? 16'sd127 : 16'sd1023;
  endfunction

  // Moves a biased exponent to its field.
  function automatic logic [63:0] exponent_field(input logic [7:0] ty, input logic [15:0] biased);
    exponent_field = ty == F16 ? 64'(biased) << 10
                   : ty == F32 ? 64'(biased) << 23 : 64'(biased) << 52;
  endfunction

  function automatic logic sign(input logic [7:0] ty, input logic [63:0] bits);
    sign = (bits & sign_bit(ty, 1'b1)) != 0;
  endfunction

  // The bits of the absolute value. As integers, they are in the order of the values.
  function automatic logic [63:0] magnitude(input logic [7:0] ty, input logic [63:0] bits);
    magnitude = bits & ~sign_bit(ty, 1'b1);
  endfunction

  function automatic logic is_zero(input logic [7:0] ty, input logic [63:0] bits);
    is_zero = magnitude(ty, bits) == 0;
  endfunction

  function automatic logic is_infinite(input logic [7:0] ty, input logic [63:0] bits);
    /* verilator no_inline_task */
    is_infinite = magnitude(ty, bits) == infinity(ty);
  endfunction

  function automatic logic is_nan(input logic [7:0] ty, input logic [63:0] bits);
    /* verilator no_inline_task */
    is_nan = (~bits & infinity(ty)) == 0 && magnitude(ty, bits) != infinity(ty);
  endfunction

  // A subnormal and a zero have the exponent of the least normal float.
  function automatic logic signed [15:0] exponent(input logic [7:0] ty, input logic [63:0] bits);
    /* verilator no_inline_task */
    logic [15:0] biased;
    biased = ty == F16 ? 16'(bits >> 10) & 16'h1f
           : ty == F32 ? 16'(bits >> 23) & 16'hff : 16'(bits >> 52) & 16'h7ff;
    exponent = (biased | 16'(biased == 0)) - bias(ty);
  endfunction

  // Normalized, except for a subnormal or a zero. Its low 11 bits are clear.
  function automatic logic [63:0] significand(input logic [7:0] ty, input logic [63:0] bits);
    /* verilator no_inline_task */
    significand = ty == F16 ? bits << 53 : ty == F32 ? bits << 40 : bits << 11;
    significand[63] = (bits & infinity(ty)) != 0;
  endfunction

  // Isolates the highest one and encodes its place: less deep than a search. Zero gives 63.
  function automatic logic [5:0] leading_zeros(input logic [63:0] value);
    /* verilator no_inline_task */
    logic [63:0] top;
    top = value;
    for (int level = 0; level < 6; level++) top = top | top >> (1 << level);
    top = top & ~(top >> 1);
    leading_zeros = {
      top[63:32] == 0, (top & {2{32'hffff_0000}}) == 0,
      (top & {4{16'hff00}}) == 0, (top & {8{8'hf0}}) == 0,
      (top & {16{4'b1100}}) == 0, (top & {32{2'b10}}) == 0
    };
  endfunction

  // Normalized, except for a zero.
  function automatic logic [63:0] normal_significand(input logic [7:0] ty, input logic [63:0] bits);
    /* verilator no_inline_task */
    normal_significand = significand(ty, bits) << leading_zeros(significand(ty, bits));
  endfunction

  // The exponent that goes with `normal_significand`. That of a zero is below any product's.
  function automatic logic signed [15:0] normal_exponent(
      input logic [7:0] ty, input logic [63:0] bits);
    /* verilator no_inline_task */
    if (is_zero(ty, bits)) normal_exponent = -16'sd4096;
    else normal_exponent = exponent(ty, bits) - 16'(leading_zeros(significand(ty, bits)));
  endfunction

  // Shifts right by any amount, and sets bit 0 if a one falls off.
  function automatic logic [63:0] shift_sticky(input logic [63:0] value, input logic [15:0] amount);
    if (amount > 63) shift_sticky = 64'(value != 0);
    else shift_sticky = value >> amount[5:0] | 64'((value & ~(~64'd0 << amount[5:0])) != 0);
  endfunction

  // Whether a magnitude goes up, given its last kept bit, the next, and the OR of the rest.
  function automatic logic rounds_up(
      input logic [2:0] direction, input logic negative, input logic odd, input logic half,
      input logic rest);
    case (direction)
      DOWNWARD:  rounds_up = negative && (half || rest);
      UPWARD:    rounds_up = !negative && (half || rest);
      TO_ZERO:   rounds_up = 1'b0;
      TIES_AWAY: rounds_up = half;
      default:   rounds_up = half && (odd || rest);
    endcase
  endfunction

  // The float of type `ty` for `digits * 2^(scale - 63)`, where `digits` is normalized or zero.
  // It handles overflow and subnormals, for any `scale` within 2^14 of zero.
  function automatic logic [63:0] round(
      input logic [7:0] ty, input logic [2:0] direction, input logic negative,
      input logic signed [15:0] scale, input logic [63:0] digits);
    /* verilator no_inline_task */
    logic signed [15:0] above_least;
    logic [63:0] aligned, kept, dropped;
    above_least = scale + bias(ty) - 16'sd1;
    aligned = shift_sticky(digits, above_least[15] ? -above_least : 16'd0);
    kept = ty == F16 ? aligned >> 53 : ty == F32 ? aligned >> 40 : aligned >> 11;
    dropped = ty == F16 ? aligned << 11 : ty == F32 ? aligned << 24 : aligned << 53;
    if (digits == 0) round = 0;
    else if (scale > bias(ty))
      round = rounds_up(direction, negative, 1'b1, 1'b1, 1'b1) ? infinity(ty) : infinity(ty) - 1;
    else  // The leading one carries into the exponent field, and so may the increment.
      round = exponent_field(ty, above_least[15] ? 16'd0 : above_least) + kept
          + 64'(rounds_up(direction, negative, kept[0], dropped[63], dropped[62:0] != 0));
    round = round | sign_bit(ty, negative);
  endfunction

  // Rounds to nearest with ties to even, unless the result is a NaN or an infinity.
  function automatic logic [63:0] pack(
      input logic [7:0] ty, input logic invalid, input logic infinite, input logic negative,
      input logic signed [15:0] scale, input logic [63:0] digits);
    /* verilator no_inline_task */
    if (invalid) pack = nan(ty);
    else if (infinite) pack = infinity(ty) | sign_bit(ty, negative);
    else pack = round(ty, TO_EVEN, negative, scale, digits);
  endfunction
endpackage
