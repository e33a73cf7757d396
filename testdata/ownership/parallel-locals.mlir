// The host gives a local one buffer, so the iterations that each had their own must take turns.
// RUN: for entry in direct called; do weftc run %s --entry $entry --search off --check -q --arg=3 || exit; done | FileCheck %s
// CHECK-COUNT-2: {{^}}30{{$}}

func.func @direct(%x: index) -> index {
  %out = memref.alloca() : memref<4xindex>
  scf.forall (%i) in (4) {
    %cell = memref.alloca() : memref<index>
    %value = arith.muli %i, %x : index
    memref.store %value, %cell[] : memref<index>
    %back = memref.load %cell[] : memref<index>
    %sum = arith.addi %back, %x : index
    memref.store %sum, %out[%i] : memref<4xindex>
  }
  %total = func.call @total(%out) : (memref<4xindex>) -> index
  return %total : index
}

func.func @called(%x: index) -> index {
  %out = memref.alloca() : memref<4xindex>
  scf.forall (%i) in (4) {
    %value = arith.muli %i, %x : index
    %back = func.call @through_memory(%value) : (index) -> index
    %sum = arith.addi %back, %x : index
    memref.store %sum, %out[%i] : memref<4xindex>
  }
  %total = func.call @total(%out) : (memref<4xindex>) -> index
  return %total : index
}

func.func private @through_memory(%value: index) -> index {
  %cell = memref.alloca() : memref<index>
  memref.store %value, %cell[] : memref<index>
  %back = memref.load %cell[] : memref<index>
  return %back : index
}

func.func private @total(%all: memref<4xindex>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %total = scf.for %i = %c0 to %c4 step %c1 iter_args(%sum = %c0) -> index {
    %value = memref.load %all[%i] : memref<4xindex>
    %next = arith.addi %sum, %value : index
    scf.yield %next : index
  }
  return %total : index
}
