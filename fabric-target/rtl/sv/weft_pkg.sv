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
endpackage
