// RUN: weftc opt %s | weftc opt --mlir-print-op-generic | weftc opt | FileCheck %s

// CHECK-LABEL: dataflow.graph private @all(%arg0: i64, %arg1: i32) -> f32
dataflow.graph private @all(%base: i64, %n: i32) -> f32 attributes {kernel = "all"} {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %true = arith.constant true
  %none = arith.constant 0.0 : f32
  // CHECK: dataflow.stream %c0_i32 to %arg1 step %c1_i32 {unsigned} : i32
  %i, %phase = dataflow.stream %zero to %n step %one {unsigned} : i32
  // CHECK: dataflow.accumulate %{{.*}}, %c0_i32, %{{.*}} : i32
  %k, %last = dataflow.accumulate %phase, %zero, %i : i32
  // CHECK: dataflow.load %arg0[%{{.*}} : i32] if %true {offset = -4 : i64, shift = 2 : i64} : f32
  %x, %loaded = dataflow.load %base[%k : i32] if %true {offset = -4, shift = 2} : f32
  // CHECK: dataflow.carry {{.*}} : f32
  %sum, %total = dataflow.carry %phase, %none, %next : f32
  %next = arith.addf %sum, %x : f32
  // CHECK: dataflow.demux
  %skipped, %taken = dataflow.demux %loaded, %next : f32
  // CHECK: dataflow.mux
  %chosen = dataflow.mux %loaded, %skipped, %taken : f32
  // CHECK: dataflow.sync %true after(%{{.*}}, %{{.*}} : i1, i32) : i1
  %enable = dataflow.sync %true after(%loaded, %i : i1, i32) : i1
  // CHECK: dataflow.store %{{.*}}, %arg0[%{{.*}} : i32] if %{{.*}} : f32
  %stored = dataflow.store %chosen, %base[%i : i32] if %enable : f32
  // CHECK: dataflow.await
  %done = dataflow.await %phase, %stored
  // CHECK: dataflow.hold
  %held = dataflow.hold %last : i32
  // CHECK: dataflow.iterate %{{.*}} while %{{.*}}
  %again = dataflow.iterate %done while %more
  // CHECK: dataflow.repeat
  %copy = dataflow.repeat %again, %zero : i32
  %more = arith.cmpi slt, %copy, %held : i32
  // CHECK: dataflow.return %{{.*}} : f32 after %{{.*}}
  dataflow.return %total : f32 after %done
}

// CHECK: dataflow.launch @all(%arg0, %arg1) : (!llvm.ptr, i32) -> f32
func.func @host(%p: !llvm.ptr, %n: i32) -> f32 {
  %r = dataflow.launch @all(%p, %n) : (!llvm.ptr, i32) -> f32
  return %r : f32
}
