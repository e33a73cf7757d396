fabric.array @pair version 1 banks 2 {
  fabric.unit @alu depth 4 {
    fabric.ops latency 1 interval 1 types [i64] names ["dataflow.stream", "dataflow.await", "arith.addi", "fabric.result"]
    fabric.ops latency 2 interval 1 types [i32] names ["arith.muli"]
  }
  fabric.unit @port depth 8 queue 16 {
    fabric.ops latency 2 interval 1 types [i64, f32] names ["dataflow.load", "dataflow.store"]
  }
  %west = fabric.tile units [@alu, @alu, @port] fifos [16] at [0, 0]
  %east = fabric.tile units [@alu, @alu, @port] fifos []
  fabric.link %west to %east words 2 bits 1
  fabric.link %east to %west words 2 bits 1
}
