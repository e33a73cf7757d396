func.func @fibonacci(%n: i64) -> (i64, i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %r:2 = scf.for %i = %zero to %n step %one iter_args(%b = %one, %a = %zero) -> (i64, i64) : i64 { // loop
    %sum = arith.addi %a, %b : i64
    scf.yield %sum, %b : i64, i64
  }
  return %r#1, %r#0 : i64, i64
}

func.func @gcd(%x: i32, %y: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %r:2 = scf.while (%b = %y, %a = %x) : (i32, i32) -> (i32, i32) {
    %more = arith.cmpi ne, %b, %zero : i32
    scf.condition(%more) %a, %b : i32, i32
  } do {
  ^bb0(%a: i32, %b: i32):
    %rest = arith.remui %a, %b : i32
    scf.yield %rest, %b : i32, i32
  }
  return %r#0 : i32
}

func.func @rotate_in_a_graph(%n: i32) -> (i32, i32, i32) {
  %1 = arith.constant 1 : i32
  %2 = arith.constant 2 : i32
  %3 = arith.constant 3 : i32
  cf.br ^head(%n, %1, %2, %3 : i32, i32, i32, i32)
^exit:
  return %a, %b, %c : i32, i32, i32
^head(%left: i32, %a: i32, %b: i32, %c: i32):
  %done = arith.cmpi slt, %left, %1 : i32
  %next = arith.subi %left, %1 : i32
  cf.cond_br %done, ^exit, ^head(%next, %b, %c, %a : i32, i32, i32, i32)
}

func.func @count(%from: i8, %to: i8, %step: i8) -> (i32, i32) {
  %0 = arith.constant 0 : i32
  %1 = arith.constant 1 : i32
  %signed = scf.for %i = %from to %to step %step iter_args(%n = %0) -> i32 : i8 {
    %m = arith.addi %n, %1 : i32
    scf.yield %m : i32
  }
  %unsigned = scf.for unsigned %i = %from to %to step %step iter_args(%n = %0) -> i32 : i8 {
    %m = arith.addi %n, %1 : i32
    scf.yield %m : i32
  }
  return %signed, %unsigned : i32, i32
}

func.func @switches(%x: index) -> (i32, i32) {
  %1 = arith.constant 1 : i32
  %2 = arith.constant 2 : i32
  %3 = arith.constant 3 : i32
  %first = scf.index_switch %x -> i32
  case 7 { scf.yield %2 : i32 }
  case -1 { scf.yield %1 : i32 }
  default { scf.yield %3 : i32 }
  %narrow = arith.index_cast %x : index to i8
  cf.switch %narrow : i8, [default: ^end(%3 : i32), -1: ^end(%1 : i32), 7: ^end(%2 : i32)]
^end(%second: i32):
  return %first, %second : i32, i32
}

llvm.func @triangle(%n: i64) -> i64 {
  %0 = llvm.mlir.constant(0 : i64) : i64
  %1 = llvm.mlir.constant(1 : i64) : i64
  %done = llvm.icmp "eq" %n, %0 : i64
  llvm.cond_br %done, ^base, ^step
^base:
  llvm.return %0 : i64
^step:
  %less = llvm.sub %n, %1 : i64
  %rest = llvm.call @triangle(%less) : (i64) -> i64 // recursion
  %sum = llvm.add %rest, %n : i64
  llvm.return %sum : i64
}

llvm.mlir.global internal constant @numbers(dense<[10, 20, 30]> : tensor<3xi64>) : !llvm.array<3 x i64>
llvm.mlir.global external @elsewhere() : i32
llvm.mlir.global internal @table() : !llvm.struct<(ptr, ptr)> {
  %0 = llvm.mlir.undef : !llvm.struct<(ptr, ptr)>
  %function = llvm.mlir.addressof @triangle : !llvm.ptr
  %numbers = llvm.mlir.addressof @numbers : !llvm.ptr
  %last = llvm.getelementptr %numbers[2] : (!llvm.ptr) -> !llvm.ptr, i64
  %1 = llvm.insertvalue %function, %0[0] : !llvm.struct<(ptr, ptr)>
  %2 = llvm.insertvalue %last, %1[1] : !llvm.struct<(ptr, ptr)>
  llvm.return %2 : !llvm.struct<(ptr, ptr)>
}

llvm.func @through_a_table() -> i64 {
  %table = llvm.mlir.addressof @table : !llvm.ptr
  %pair = llvm.load %table : !llvm.ptr -> !llvm.struct<(ptr, ptr)>
  %function = llvm.extractvalue %pair[0] : !llvm.struct<(ptr, ptr)>
  %address = llvm.extractvalue %pair[1] : !llvm.struct<(ptr, ptr)>
  %n = llvm.load %address : !llvm.ptr -> i64
  %r = llvm.call %function(%n) : !llvm.ptr, (i64) -> i64
  llvm.return %r : i64
}

llvm.func @write_a_constant() {
  %numbers = llvm.mlir.addressof @numbers : !llvm.ptr
  llvm.store %numbers, %numbers : !llvm.ptr, !llvm.ptr // constant
  llvm.return
}

func.func @overflows(%a: i64, %b: i64) -> (!llvm.struct<(i64, i1)>, i1, i64) {
  %u = "llvm.intr.umul.with.overflow"(%a, %b) : (i64, i64) -> !llvm.struct<(i64, i1)>
  %s = "llvm.intr.smul.with.overflow"(%a, %b) : (i64, i64) -> !llvm.struct<(i64, i1)>
  %flag = llvm.extractvalue %s[1] : !llvm.struct<(i64, i1)>
  %low, %high = arith.mului_extended %a, %b : i64
  return %u, %flag, %high : !llvm.struct<(i64, i1)>, i1, i64
}

// 01 .. 08 and eight zeros; shifted up by one; the last byte filled.
llvm.func @shuffle_bytes() -> !llvm.struct<(i8, i32, i64)> {
  %one = llvm.mlir.constant(1 : i64) : i64
  %fifteen = llvm.mlir.constant(15 : i64) : i64
  %ones = llvm.mlir.constant(-1 : i8) : i8
  %words = llvm.mlir.constant(dense<[0x0807060504030201, 0]> : vector<2xi64>) : vector<2xi64>
  %p = llvm.alloca %one x !llvm.array<2 x i64> : (i64) -> !llvm.ptr
  llvm.store %words, %p : vector<2xi64>, !llvm.ptr
  %second = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, i8
  "llvm.intr.memmove"(%second, %p, %fifteen) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
  %end = llvm.getelementptr %p[%one] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<2 x i64>
  %last = llvm.getelementptr %end[%ones] : (!llvm.ptr, i8) -> !llvm.ptr, i8
  "llvm.intr.memset"(%last, %ones, %one) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  %r = llvm.load %p : !llvm.ptr -> !llvm.struct<(i8, i32, i64)>
  llvm.return %r : !llvm.struct<(i8, i32, i64)>
}

llvm.func @sqrtf(f32) -> f32

llvm.func @square_plus(%a: f32, %c: f32) -> f32 {
  %r = llvm.intr.fmuladd(%a, %a, %c) : (f32, f32, f32) -> f32 // fmuladd
  %root = llvm.call @sqrtf(%r) : (f32) -> f32
  llvm.return %root : f32
}

func.func @divide(%a: i32, %b: i32) -> i32 {
  %q = arith.divsi %a, %b : i32 // division
  return %q : i32
}

func.func private @puts()

func.func @print_if(%c: i1) {
  scf.if %c {
    func.call @puts() : () -> () // foreign
  }
  return
}

memref.global "private" constant @digits : memref<2x2xi8> = dense<[[6, 7], [9, 8]]>

func.func @poke(%m: memref<?x3xi8>, %i: index, %j: index) -> index {
  %digits = memref.get_global @digits : memref<2x2xi8>
  %local = memref.alloca() : memref<2x2xi8>
  %heap = memref.alloc() : memref<2x2xi8>
  memref.copy %digits, %heap : memref<2x2xi8> to memref<2x2xi8>
  memref.copy %heap, %local : memref<2x2xi8> to memref<2x2xi8>
  memref.dealloc %heap : memref<2x2xi8>
  %0 = arith.constant 0 : index
  %1 = arith.constant 1 : index
  %nine = memref.load %local[%1, %0] : memref<2x2xi8>
  %any = memref.cast %m : memref<?x3xi8> to memref<?x?xi8>
  memref.store %nine, %any[%i, %j] : memref<?x?xi8> // poke
  %size = memref.dim %any, %i : memref<?x?xi8>
  return %size : index
}

"dataflow.graph"() <{sym_name = "graph", function_type = (i64) -> i64}> ({
^bb0(%x: i64):
  %done = arith.constant true
  dataflow.return %x : i64 after %done
}) : () -> ()

func.func @offload(%x: i64) -> i64 {
  %cell = memref.alloca() : memref<i64>
  %y = dataflow.launch @graph(%x) : (i64) -> i64
  %r = "structured.spatial_region"(%cell, %y) <{name = "offload"}> ({
  ^bb0(%m: memref<i64>, %v: i64):
    memref.store %v, %m[] : memref<i64> // spatial store
    %w = memref.load %m[] : memref<i64>
    structured.spatial_yield %w : i64
  }) : (memref<i64>, i64) -> i64
  return %r : i64
}

func.func @lanes(%a: vector<2xf32>, %b: vector<2xf32>) -> vector<2xf32> {
  %is_less = arith.cmpf olt, %a, %b : vector<2xf32>
  %least = arith.select %is_less, %a, %b : vector<2xi1>, vector<2xf32>
  %r = llvm.intr.fmuladd(%a, %b, %least) : (vector<2xf32>, vector<2xf32>, vector<2xf32>) -> vector<2xf32>
  return %r : vector<2xf32>
}
