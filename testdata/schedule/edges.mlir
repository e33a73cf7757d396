// Counters at the ends of their type, where the factor times the step does not fit it.
// RUN: echo 'weftc run %s --entry $1 --check -q --arg=$3 --arg=$4 --arg=$5 -p "ownership{kernel=$1},schedule{drop-parent only=$2 factor=4},special-math"' > run
// RUN: for kind in unroll tile; do \
// RUN:   bash run signed $kind -128 127 100 && bash run signed $kind 122 127 1 && \
// RUN:   bash run signed $kind 127 -128 1 && bash run unsigned $kind 3 255 50 || exit; done > out
// RUN: FileCheck %s --match-full-lines < out

// -128, -28 and 72; 122 to 126; nothing; and 3, 53, ..., 253.
// CHECK: -84
// CHECK-NEXT: 620
// CHECK-NEXT: 0
// CHECK-NEXT: 768
// CHECK-NEXT: -84
// CHECK-NEXT: 620
// CHECK-NEXT: 0
// CHECK-NEXT: 768

func.func @signed(%lo: i8, %hi: i8, %by: i8) -> i32 {
  %zero = arith.constant 0 : i32
  %total = scf.for %i = %lo to %hi step %by iter_args(%sum = %zero) -> i32 : i8 {
    %x = arith.extsi %i : i8 to i32
    %next = arith.addi %sum, %x : i32
    scf.yield %next : i32
  }
  return %total : i32
}

func.func @unsigned(%lo: i8, %hi: i8, %by: i8) -> i32 {
  %zero = arith.constant 0 : i32
  %total = scf.for unsigned %i = %lo to %hi step %by iter_args(%sum = %zero) -> i32 : i8 {
    %x = arith.extui %i : i8 to i32
    %next = arith.addi %sum, %x : i32
    scf.yield %next : i32
  }
  return %total : i32
}
