// Views give what MLIR's own lowering gives: natively, interpreted, and on the Fabric.
// RUN: mlir-opt-22 %s --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts \
// RUN:   | mlir-translate-22 --mlir-to-llvmir -o theirs.ll
// RUN: echo '#include <stdio.h>' > main.c && echo 'long test(long); int main(void) { printf("%%ld\n", test(2)); }' >> main.c
// RUN: clang-22 -w theirs.ll main.c -o theirs && ./theirs > expected
// RUN: weftc opt %s -o ours.ll && clang-22 -w ours.ll main.c -o ours && ./ours | diff expected -
// RUN: weftc run %s --entry test --kernel mix --arg 2 --search off --check -q | diff expected -

!row = memref<?xindex, strided<[?], offset: ?>>
!column = memref<3xindex, strided<[12], offset: ?>>
!part = memref<?x3xindex, strided<[6, 2], offset: ?>>
!turned = memref<3x?xindex, strided<[2, 6], offset: ?>>
!skewed = memref<2x3xindex, strided<[7, 2], offset: ?>>

func.func @mix(%a: memref<6x6xindex>, %out: memref<36xindex>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %flat = memref.collapse_shape %a [[0, 1]] : memref<6x6xindex> into memref<36xindex>
  memref.copy %flat, %out : memref<36xindex> to memref<36xindex>
  %cube = memref.expand_shape %out [[0, 1, 2]] output_shape [3, 4, 3] : memref<36xindex> into memref<3x4x3xindex>
  %column = memref.subview %a[1, %n] [3, 1] [2, 1] : memref<6x6xindex> to !column
  %row = memref.cast %column : !column to !row
  %part = memref.subview %a[%n, 1] [%n, 3] [1, 2] : memref<6x6xindex> to !part
  %turned = memref.transpose %part (i, j) -> (j, i) : !part to !turned
  %skewed = memref.reinterpret_cast %a to offset: [%n], sizes: [2, 3], strides: [7, 2] : memref<6x6xindex> to !skewed
  %rows = memref.dim %row, %c0 : !row
  %columns = memref.dim %turned, %c1 : !turned
  scf.parallel (%i, %j) = (%c0, %c0) to (%rows, %columns) step (%c1, %c1) {
    %x = memref.load %row[%i] : !row
    %y = memref.load %turned[%i, %j] : !turned
    %z = memref.load %skewed[%j, %i] : !skewed
    %product = arith.muli %x, %y : index
    %sum = arith.addi %product, %z : index
    memref.store %sum, %cube[%i, %c3, %j] : memref<3x4x3xindex>
  }
  %source = memref.subview %flat[7] [4] [1] : memref<36xindex> to memref<4xindex, strided<[1], offset: 7>>
  %target = memref.subview %out[%n] [4] [1] : memref<36xindex> to memref<4xindex, strided<[1], offset: ?>>
  memref.copy %source, %target : memref<4xindex, strided<[1], offset: 7>> to memref<4xindex, strided<[1], offset: ?>>
  return
}

func.func @test(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c6 = arith.constant 6 : index
  %c36 = arith.constant 36 : index
  %a = memref.alloca() : memref<6x6xindex>
  %out = memref.alloca() : memref<36xindex>
  scf.parallel (%i, %j) = (%c0, %c0) to (%c6, %c6) step (%c1, %c1) {
    %row = arith.muli %i, %c36 : index
    %cell = arith.addi %row, %j : index
    memref.store %cell, %a[%i, %j] : memref<6x6xindex>
  }
  call @mix(%a, %out, %n) : (memref<6x6xindex>, memref<36xindex>, index) -> ()
  %c31 = arith.constant 31 : index
  %digest = scf.for %i = %c0 to %c36 step %c1 iter_args(%hash = %c0) -> index {
    %cell = memref.load %out[%i] : memref<36xindex>
    %scaled = arith.muli %hash, %c31 : index
    %next = arith.addi %scaled, %cell : index
    scf.yield %next : index
  }
  return %digest : index
}
