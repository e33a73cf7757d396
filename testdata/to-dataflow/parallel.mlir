// RUN: weftc opt %s -p 'ownership{kernel=lanes kernel=rounds kernel=grid},to-dataflow' | FileCheck %s
// RUN: weftc run %s --entry test --kernel lanes --kernel rounds --kernel grid --arg 5 --search off --on dataflow --check -q \
// RUN:   | FileCheck %s --check-prefix=RESULT

// The copies run at once, though nothing but the op says that their cells differ.
// CHECK-LABEL: dataflow.graph {{.*}}@lanes
// CHECK-NOT: dataflow.sync
// CHECK-COUNT-3: dataflow.store
// CHECK: dataflow.return
func.func @lanes(%a: memref<8xindex>, %n: index) {
  scf.forall (%lane) in (3) {
    %cell = arith.xori %lane, %n : index
    memref.store %lane, %a[%cell] : memref<8xindex>
  }
  return
}

// Each round reads what other copies wrote in the last.
// CHECK-LABEL: dataflow.graph {{.*}}@rounds
// CHECK: dataflow.carry
func.func @rounds(%a: memref<8xindex>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %round = %c0 to %n step %c1 {
    scf.forall (%lane) in (2) {
      %cell = arith.addi %round, %lane : index
      %old = memref.load %a[%cell] : memref<8xindex>
      %new = arith.addi %old, %c1 : index
      memref.store %new, %a[%cell] : memref<8xindex>
    }
  }
  return
}

// CHECK-LABEL: dataflow.graph {{.*}}@grid
// CHECK-COUNT-2: dataflow.stream
func.func @grid(%a: memref<8xindex>, %n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %sum = scf.parallel (%i, %j) = (%c0, %c0) to (%n, %c8) step (%c2, %c1) init (%c1) -> index {
    %cell = memref.load %a[%j] : memref<8xindex>
    %term = arith.muli %cell, %i : index
    scf.reduce(%term : index) {
    ^bb0(%x: index, %y: index):
      %both = arith.addi %x, %y : index
      scf.reduce.return %both : index
    }
  }
  return %sum : index
}

// The cells sum to 0 + 1 + 2 + 5 * 2, and 1 + 13 * (0 + 2 + 4) is 79.
// RESULT: 79
func.func @test(%n: index) -> index {
  %zero = arith.constant 0 : index
  %a = memref.alloca() : memref<8xindex>
  scf.forall (%i) in (8) {
    memref.store %zero, %a[%i] : memref<8xindex>
  }
  func.call @lanes(%a, %n) : (memref<8xindex>, index) -> ()
  func.call @rounds(%a, %n) : (memref<8xindex>, index) -> ()
  %sum = func.call @grid(%a, %n) : (memref<8xindex>, index) -> index
  return %sum : index
}
