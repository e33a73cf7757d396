// One C driver prints the same with Weft's lowering and with MLIR's.
// RUN: weftc opt %s -o ours.ll && clang-22 -w -O2 ours.ll %S/Inputs/driver.c -lm -o ours && ./ours > ours.txt
// RUN: mlir-opt-22 %s --scf-forall-to-parallel --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts \
// RUN:   | mlir-translate-22 --mlir-to-llvmir -o theirs.ll
// RUN: clang-22 -w -O2 theirs.ll %S/Inputs/driver.c -lm -o theirs && ./theirs | diff - ours.txt
// RUN: FileCheck %s < ours.txt
// RUN: weftc opt %s --convert-to-llvm | mlir-opt-22 -o /dev/null

// CHECK: sum 21 rows 2

memref.global "private" constant @weights : memref<2x3xf32> = dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.5]]>
memref.global "private" @calls : memref<index> = dense<40>
memref.global @scratch : memref<4xi32> = uninitialized {alignment = 32}
func.func private @show(memref<?x?xf32>) attributes {llvm.emit_c_interface}

func.func @sum(%m: memref<?x?xf32>) -> (f32, index) attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %rows = memref.dim %m, %c0 : memref<?x?xf32>
  %columns = memref.dim %m, %c1 : memref<?x?xf32>
  %sum = scf.parallel (%i, %j) = (%c0, %c0) to (%rows, %columns) step (%c1, %c1) init (%zero) -> f32 {
    %x = memref.load %m[%i, %j] : memref<?x?xf32>
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      %s = arith.addf %a, %b : f32
      scf.reduce.return %s : f32
    }
  }
  return %sum, %rows : f32, index
}

func.func @weigh(%m: memref<2x3xf32>, %n: index) -> memref<?x3xf32> {
  %out = memref.alloc(%n) {alignment = 64} : memref<?x3xf32>
  %local = memref.alloca() : memref<2x3xf32>
  %w = memref.get_global @weights : memref<2x3xf32>
  memref.copy %m, %local : memref<2x3xf32> to memref<2x3xf32>
  scf.forall (%i, %j) in (%n, 3) {
    %x = memref.load %local[%i, %j] : memref<2x3xf32>
    %y = memref.load %w[%i, %j] : memref<2x3xf32>
    %p = arith.mulf %x, %y : f32
    memref.store %p, %out[%i, %j] : memref<?x3xf32>
  }
  %any = memref.cast %out : memref<?x3xf32> to memref<?x?xf32>
  call @show(%any) : (memref<?x?xf32>) -> ()
  return %out : memref<?x3xf32>
}

func.func @pick(%which: index) -> index {
  %c1 = arith.constant 1 : index
  %calls = memref.get_global @calls : memref<index>
  %old = memref.load %calls[] : memref<index>
  %new = arith.addi %old, %c1 : index
  memref.store %new, %calls[] : memref<index>
  %r = scf.index_switch %which -> index
  case 0 { scf.yield %new : index }
  case 1 {
    %m = memref.alloc(%new) : memref<2x?xi8>
    %size = memref.dim %m, %which : memref<2x?xi8>
    memref.dealloc %m : memref<2x?xi8>
    scf.yield %size : index
  }
  default {
    %power = scf.while (%p = %c1) : (index) -> index {
      %more = arith.cmpi ult, %p, %new : index
      scf.condition(%more) %p : index
    } do {
    ^bb0(%p: index):
      %next = arith.muli %p, %which : index
      scf.yield %next : index
    }
    scf.yield %power : index
  }
  return %r : index
}

func.func @branch(%flag: i32, %a: i32) -> i32 {
  %r = scf.execute_region -> i32 {
    %less = arith.cmpi slt, %flag, %a : i32
    cf.switch %flag : i32, [default: ^other, 1: ^done(%a : i32), 2: ^done(%flag : i32)]
  ^other:
    cf.cond_br %less, ^done(%flag : i32), ^done(%a : i32)
  ^done(%x: i32):
    scf.yield %x : i32
  }
  return %r : i32
}
