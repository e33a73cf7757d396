// What a type's code says: an integer's width, or 65, 66, 67 for f16, f32, f64.
package weft_scalar;
  function automatic logic [6:0] width(input logic [7:0] code);
    width = code > 8'd64 ? 7'd8 << code[1:0] : code[6:0];
  endfunction

  // Ones in all bits of the type.
  function automatic logic [63:0] mask(input logic [7:0] code);
    mask = {64{1'b1}} >> 6'(-width(code));
  endfunction

  // A one in its highest bit.
  function automatic logic [63:0] sign_bit(input logic [7:0] code);
    sign_bit = 64'd1 << 6'(width(code) - 7'd1);
  endfunction
endpackage
