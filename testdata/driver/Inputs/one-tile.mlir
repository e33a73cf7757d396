fabric.array @one_tile version 1 banks 1 {
  fabric.unit @alu depth 2 {
    fabric.ops latency 1 interval 1 types [i32] names ["dataflow.await", "fabric.result"]
    fabric.ops latency 12 interval 4 types [i32] names ["arith.divui"]
  }
  %tile = fabric.tile units [@alu, @alu, @alu, @alu] fifos []
}
