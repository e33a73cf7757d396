// A loop that cannot advance stops the run at every level, and one that makes no trip may have any step.
// REQUIRES: verilator
// RUN: for on in source candidate dataflow fabric rtl; do for by in 0 -3; do \
// RUN:   not weftc run %s --entry count --fabric small --search off --on $on --arg 9 --arg $by 2> out || exit 1; \
// RUN:   FileCheck %s -DBY=$by < out || exit 1; done; done
// RUN: weftc run %s --entry count --fabric small --on rtl --check --arg 0 --arg 0 | FileCheck %s --check-prefix=NONE
// RUN: weftc run %s --entry count --fabric small --on rtl --check --arg 9 --arg 2 | FileCheck %s --check-prefix=SOME
// NONE: {{^0$}}
// SOME: {{^20$}}

// So does one that has been given lanes.
// RUN: for kind in unroll partial-sums tile; do \
// RUN:   not weftc run %s --entry count --arg 9 --arg 0 2> out \
// RUN:     -p "raise,ownership{kernel=count},schedule{only=$kind factor=4 drop-parent},special-math" || exit 1; \
// RUN:   FileCheck %s -DBY=0 < out || exit 1; done

func.func @count(%n: i32, %by: i32) -> i32 {
  %zero = arith.constant 0 : i32
  // CHECK: steps.mlir:[[@LINE+1]]:{{.*}} error: the step [[BY]] is not positive
  %total = scf.for %i = %zero to %n step %by iter_args(%sum = %zero) -> i32 : i32 {
    %next = arith.addi %sum, %i : i32
    scf.yield %next : i32
  }
  return %total : i32
}
