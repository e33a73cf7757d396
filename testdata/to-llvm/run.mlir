// A `main` of the func dialect runs natively, and its kernel on the Fabric.
// RUN: weftc run %s --kernel kernel --check | FileCheck %s
// RUN: sed 's/constant 45 /constant 44 /' %s > wrong.mlir && weftc opt wrong.mlir -o wrong.ll
// RUN: clang-22 -w wrong.ll -o wrong && (./wrong || true) 2>&1 | FileCheck %s --check-prefix=WRONG

// CHECK: -
// WRONG: the sum is off
func.func private @putchar(i32) -> i32

func.func @kernel(%m: memref<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %n = memref.dim %m, %c0 : memref<?xi32>
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %zero) -> i32 {
    %x = memref.load %m[%i] : memref<?xi32>
    %next = arith.addi %sum, %x : i32
    scf.yield %next : i32
  }
  return %sum : i32
}

memref.global "private" @numbers : memref<3xi32> = dense<[10, 15, 20]>

func.func @main() -> i32 {
  %numbers = memref.get_global @numbers : memref<3xi32>
  %m = memref.cast %numbers : memref<3xi32> to memref<?xi32>
  %sum = call @kernel(%m) : (memref<?xi32>) -> i32
  %wanted = arith.constant 45 : i32
  %is_right = arith.cmpi eq, %sum, %wanted : i32
  cf.assert %is_right, "the sum is off"
  %printed = call @putchar(%sum) : (i32) -> i32
  %status = arith.subi %printed, %sum : i32
  return %status : i32
}
