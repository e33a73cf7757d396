// RUN: weftc opt %s --raise | FileCheck %s
// RUN: weftc opt %s --raise | mlir-opt-22 -o /dev/null
// RUN: diff <(weftc opt %s -p raise) <(weftc opt %s -p raise,raise)

func.func private @work(i32) -> i1

// CHECK-LABEL: @diamond
// CHECK-NEXT: %[[R:.*]] = scf.if %arg0 -> (i32)
// CHECK-NEXT:   arith.addi
// CHECK-NEXT:   scf.yield
// CHECK-NEXT: } else {
// CHECK-NEXT:   arith.muli
// CHECK-NEXT:   scf.yield
// CHECK-NEXT: }
// CHECK-NEXT: return %[[R]]
func.func @diamond(%c: i1, %x: i32) -> i32 {
  cf.cond_br %c, ^left, ^right
^left:
  %sum = arith.addi %x, %x : i32
  return %sum : i32
^right:
  %product = arith.muli %x, %x : i32
  return %product : i32
}

// Dead and unchanging values are not carried, and the loop's test is the branch's own.
// CHECK-LABEL: @tidy
// CHECK-NEXT: scf.while : () -> () {
// CHECK-NEXT:   %[[GO:.*]] = func.call @work(%arg0)
// CHECK-NEXT:   scf.condition(%[[GO]])
// CHECK: return %arg0
func.func @tidy(%x: i32) -> i32 {
  cf.br ^loop(%x, %x : i32, i32)
^loop(%same: i32, %dead: i32):
  %go = func.call @work(%same) : (i32) -> i1
  %next = arith.addi %dead, %same : i32
  cf.cond_br %go, ^loop(%same, %next : i32, i32), ^exit
^exit:
  return %same : i32
}

// One flag picks the entry, and no block is copied.
// CHECK-LABEL: @irreducible
// CHECK: scf.while (%{{[^,]*}} = %arg0) : (i1) -> i1
// CHECK-COUNT-2: call @work
// CHECK-NOT: call @work
// CHECK: return
func.func @irreducible(%c: i1, %x: i32, %y: i32) {
  cf.cond_br %c, ^a, ^b
^a:
  %more_a = func.call @work(%x) : (i32) -> i1
  cf.cond_br %more_a, ^b, ^exit
^b:
  %more_b = func.call @work(%y) : (i32) -> i1
  cf.cond_br %more_b, ^a, ^exit
^exit:
  return
}

// CHECK-LABEL: @endless
// CHECK: scf.condition(%true)
// CHECK: llvm.unreachable
llvm.func @endless(%p: !llvm.ptr) -> i32 {
  llvm.br ^loop
^loop:
  llvm.store %p, %p : !llvm.ptr, !llvm.ptr
  llvm.br ^loop
}

// A loop that tests first needs no guard, and a way out that is undefined is no way out.
// CHECK-LABEL: @tests_first
// CHECK-NOT: scf.if
// CHECK: scf.for %[[I:.*]] = %arg0 to %arg1 step %c1_i32 : i32 {
// CHECK-NEXT: llvm.store %[[I]]
// CHECK-NEXT: }
llvm.func @tests_first(%from: i32, %to: i32, %p: !llvm.ptr, %sane: i1) {
  %one = llvm.mlir.constant(1 : i32) : i32
  llvm.br ^head(%from : i32)
^head(%i: i32):
  %more = llvm.icmp "slt" %i, %to : i32
  llvm.cond_br %more, ^body, ^exit
^body:
  llvm.store %i, %p : i32, !llvm.ptr
  %next = llvm.add %i, %one : i32
  llvm.cond_br %sane, ^head(%next : i32), ^never
^never:
  llvm.unreachable
^exit:
  llvm.return
}

// CHECK-LABEL: @written_as_while
// CHECK: %[[SUM:.*]] = scf.for %{{.*}} = %c0 to %arg0 step %c1 iter_args(%{{[^,]*}}) -> (index)
// CHECK: return %[[SUM]]
func.func @written_as_while(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.while (%i = %c0, %sum = %c0) : (index, index) -> (index, index) {
    %more = arith.cmpi slt, %i, %n : index
    scf.condition(%more) %i, %sum : index, index
  } do {
  ^bb0(%i: index, %sum: index):
    %next = arith.addi %i, %c1 : index
    %total = arith.addi %sum, %i : index
    scf.yield %next, %total : index, index
  }
  return %r#1 : index
}

// With an odd bound this never ends.
// CHECK-LABEL: @may_miss
// CHECK: scf.while
func.func @may_miss(%n: i32, %p: !llvm.ptr) {
  %c0 = arith.constant 0 : i32
  %c2 = arith.constant 2 : i32
  cf.br ^loop(%c0 : i32)
^loop(%i: i32):
  llvm.store %i, %p : i32, !llvm.ptr
  %next = arith.addi %i, %c2 : i32
  %more = arith.cmpi ne, %next, %n : i32
  cf.cond_br %more, ^loop(%next : i32), ^exit
^exit:
  return
}
