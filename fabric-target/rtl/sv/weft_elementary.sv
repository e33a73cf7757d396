// What the special-math cores share. `weftc-elementary` is their model, bit for bit.
package weft_elementary;
  /* verilator lint_off UNUSEDPARAM */  // A Fabric may have only some of the cores.
  localparam logic [30:0] INFINITY = 31'h7f80_0000, UNITY = 31'h3f80_0000;
  localparam logic [31:0] NAN = 32'h7fc0_0000;
  /* verilator lint_on UNUSEDPARAM */

  function automatic logic [4:0] leading_zeros(input logic [31:0] value);
    leading_zeros = 5'(weft_float::leading_zeros({value, 32'd0}));
  endfunction

  // The magnitude of a finite f32 other than zero is `significand * 2^(exponent - 23)`, with bit 23 set.
  function automatic logic [23:0] significand(input logic [30:0] size);
    significand = size[30:23] != 0 ? {1'b1, size[22:0]}
                                   : 24'(size) << leading_zeros({size[23:0], 8'd0});
  endfunction

  function automatic logic [9:0] exponent(input logic [30:0] size);
    exponent = size[30:23] != 0 ? 10'(size[30:23]) - 10'd127
                                : -10'd126 - 10'(leading_zeros({size[23:0], 8'd0}));
  endfunction

  // For a logarithm, a significand from 3/2 on is halved. This is the result less one, times 2^24.
  function automatic logic [23:0] excess(input logic [22:0] fraction);
    excess = fraction[22] ? {1'b1, fraction} : {fraction, 1'b0};
  endfunction

  // The steps of `weft_polynomial`.
  function automatic int polynomial_steps(input int evaluator);
    polynomial_steps = 1 + weft_tables::degree(evaluator);
  endfunction
endpackage
