// What the modules of a Fabric share.
package weft_pkg;
  // The firing rule that a unit follows.
  typedef enum logic [3:0] {
    OFF,
    COMPUTE,
    STREAM,
    ITERATE,
    CARRY,
    ACCUMULATE,
    REPEAT,
    AWAIT,
    SYNC,
    MUX,
    DEMUX,
    LOAD,
    STORE,
    RESULT
  } actor_e;

  typedef enum logic [2:0] {
    NO_TRAP,
    DIVISION_BY_ZERO,
    DIVISION_OVERFLOW,
    WILD_LOAD,
    WILD_STORE
  } trap_e;

  // The bits of a type, whose code is an integer's width, or 65, 66, 67 for f16, f32, f64.
  function automatic logic [7:0] type_width(input logic [7:0] code);
    type_width = code > 8'd64 ? 8'd8 << code[1:0] : code;
  endfunction

  function automatic logic [63:0] type_mask(input logic [7:0] code);
    type_mask = ~(~64'd0 << type_width(code));
  endfunction
endpackage
