// The mapper assumes no mesh: this is a one-way ring of unlike tiles, with slow units and little buffering.
// RUN: weftc run %S/../kernels/core/saxpy.c --kernel kernel --fabric %s --check 2>&1 | FileCheck %s
// RUN: not weftc run %S/../kernels/core/nbody.c --kernel kernel --fabric %s 2>&1 | FileCheck %s --check-prefix=REFUSED

// CHECK: cycles
// REFUSED: `ring` has no unit for
// REFUSED: try `--fabric default`
fabric.array @ring version 1 banks 1 {
  fabric.unit @integer depth 2 {
    fabric.ops latency 2 interval 1 types [i64] names ["dataflow.stream", "arith.addi", "arith.cmpi", "arith.andi", "arith.select", "arith.extsi"]
    fabric.ops latency 1 interval 2 types [i64] names ["dataflow.await", "dataflow.sync", "dataflow.repeat", "fabric.result"]
  }
  fabric.unit @single depth 3 {
    fabric.ops latency 7 interval 3 types [f32] names ["arith.addf", "arith.mulf"]
  }
  fabric.unit @port depth 2 queue 2 {
    fabric.ops latency 5 interval 1 types [i64, f32] names ["dataflow.load", "dataflow.store"]
  }
  %0 = fabric.tile units [@integer, @integer, @integer, @port] fifos []
  %1 = fabric.tile units [] fifos [5]
  %2 = fabric.tile units [@single, @port] fifos []
  %3 = fabric.tile units [] fifos []
  %4 = fabric.tile units [@integer, @integer, @single] fifos []
  %5 = fabric.tile units [] fifos [3, 9]
  %6 = fabric.tile units [@integer, @integer, @integer, @port] fifos []
  fabric.link %0 to %1 words 4 bits 2
  fabric.link %1 to %2 words 4 bits 2
  fabric.link %2 to %3 words 4 bits 2
  fabric.link %3 to %4 words 4 bits 2
  fabric.link %4 to %5 words 4 bits 2
  fabric.link %5 to %6 words 4 bits 2
  fabric.link %6 to %0 words 4 bits 2
}
