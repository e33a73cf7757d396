fabric.array @square version 1 banks 2 {
  fabric.unit @slot depth 4 {
    fabric.ops latency 1 interval 1 types [i64] names ["dataflow.stream", "dataflow.await", "dataflow.carry",
      "dataflow.accumulate", "dataflow.repeat", "dataflow.sync", "fabric.result"]
  }
  fabric.unit @alu depth 4 {
    fabric.ops latency 1 interval 1 types [i64] names ["arith.addi", "arith.shli"]
    fabric.ops latency 3 interval 2 types [f32, f64] names ["arith.addf"]
  }
  fabric.unit @port depth 8 queue 16 {
    fabric.ops latency 2 interval 1 types [i64, f32] names ["dataflow.load", "dataflow.store"]
  }
  %a = fabric.tile units [@slot, @slot, @alu, @port] fifos [16] at [0, 0]
  %b = fabric.tile units [@slot, @slot, @slot, @alu] fifos [4, 8] at [1, 0]
  %c = fabric.tile units [@slot, @slot, @port] fifos [] at [1, 1]
  %d = fabric.tile units [@slot, @slot, @alu] fifos [2]
  fabric.link %a to %b words 3 bits 2
  fabric.link %b to %a words 3 bits 2
  fabric.link %b to %c words 3 bits 2
  fabric.link %c to %d words 3 bits 2
  fabric.link %d to %a words 3 bits 0
}
