// What no built-in has: slow steering, intervals, depths that are no power of two, one bank, a port that
// also computes, a tile with no unit, and names that are no identifiers.
fabric.array @"odd */ `define\0Aendmodule" version 1 banks 1 {
  fabric.unit @"../module" depth 3 {
    fabric.ops latency 3 interval 1 types [i64] names ["dataflow.stream", "dataflow.demux", "dataflow.await", "arith.addi"]
    fabric.ops latency 1 interval 2 types [i64] names ["dataflow.carry", "dataflow.iterate", "arith.cmpi", "llvm.icmp"]
    fabric.ops latency 5 interval 3 types [i64] names ["dataflow.accumulate", "dataflow.repeat", "dataflow.sync", "arith.xori"]
    fabric.ops latency 2 interval 1 types [i64] names ["dataflow.mux", "arith.andi", "arith.select", "llvm.select", "fabric.result"]
    fabric.ops latency 1 interval 1 types [i64] names ["arith.extui", "arith.extsi", "arith.trunci", "arith.index_cast", "arith.index_castui"]
    fabric.ops latency 4 interval 2 types [i32] names ["arith.muli"]
    fabric.ops latency 9 interval 1 types [i64] names ["arith.muli"]
  }
  fabric.unit @"verilator lint_off" depth 5 queue 6 {
    fabric.ops latency 2 interval 1 types [i32] names ["dataflow.store"]
    fabric.ops latency 5 interval 1 types [i64] names ["dataflow.load"]
    fabric.ops latency 3 interval 2 types [i64] names ["dataflow.store", "arith.addi"]
  }
  fabric.unit @"%" depth 2 {
    fabric.ops latency 1 interval 1 types [i1] names ["fabric.result"]
  }
  %west = fabric.tile units [@"../module", @"../module", @"../module", @"../module", @"../module", @"../module", @"../module", @"verilator lint_off", @"verilator lint_off", @"%"] fifos [3]
  %middle = fabric.tile units [] fifos [200]
  %east = fabric.tile units [@"../module", @"../module", @"../module", @"../module", @"../module", @"../module", @"../module", @"verilator lint_off", @"verilator lint_off", @"verilator lint_off"] fifos []
  %alone = fabric.tile units [] fifos []
  fabric.link %west to %middle words 6 bits 2
  fabric.link %middle to %east words 6 bits 2
  fabric.link %east to %west words 6 bits 2
}
