// A Fabric prints as it was written, and reads back.
// RUN: weftc opt %s | weftc opt | FileCheck %s

// CHECK: fabric.array @pair version 1 banks 2 {
fabric.array @pair version 1 banks 2 {
  // CHECK-NEXT: fabric.unit @alu depth 4 {
  // CHECK-NEXT: fabric.ops latency 2 interval 1 types [i32] names ["arith.muli", "fabric.result"]
  fabric.unit @alu depth 4 {
    fabric.ops latency 2 interval 1 types [i32] names ["arith.muli", "fabric.result"]
  }
  // CHECK: fabric.unit @port depth 8 queue 16 {
  fabric.unit @port depth 8 queue 16 {
    fabric.ops latency 2 interval 1 types [i64, f32] names ["dataflow.load", "dataflow.store"]
  }
  // CHECK: [[WEST:%.*]] = fabric.tile units [@alu, @port] fifos [16, 4] at [0, 0]
  // CHECK-NEXT: [[EAST:%.*]] = fabric.tile units [] fifos []{{$}}
  // CHECK-NEXT: fabric.link [[WEST]] to [[EAST]] words 2 bits 1
  %west = fabric.tile units [@alu, @port] fifos [16, 4] at [0, 0]
  %east = fabric.tile units [] fifos []
  fabric.link %west to %east words 2 bits 1
}
