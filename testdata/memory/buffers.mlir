// RUN: echo 'weftc opt %s -p "ownership{kernel=$1},memory{drop-parent only=$2}" 2>&1' > decide
// RUN: echo 'weftc run %s --entry $1 --arg 3 --check -p "ownership{kernel=$1},memory{drop-parent only=$2},special-math"' > check
// RUN: bash decide tiles stage | FileCheck %s --check-prefix=STAGE
// RUN: bash decide tiles layout | FileCheck %s --check-prefix=LAYOUT
// RUN: bash decide tiles double-buffer | FileCheck %s --check-prefix=DOUBLE
// RUN: bash decide tiles channel | FileCheck %s --check-prefix=CHANNEL
// RUN: for kind in stage layout double-buffer channel; do bash check tiles $kind || exit 1; done

// RUN: not bash decide leftovers stage | FileCheck %s --check-prefix=LARGE
// RUN: not bash decide returned layout | FileCheck %s --check-prefix=ESCAPES
// RUN: not bash decide leftovers double-buffer | FileCheck %s --check-prefix=AFTER
// RUN: not bash decide leftovers channel | FileCheck %s --check-prefix=COUNT

memref.global "private" constant @weights : memref<4xi32> = dense<[3, 1, 4, 5]>
memref.global "private" constant @large : memref<20000xi32> = dense<7>

// STAGE-LABEL: func.func @tiles
// STAGE: memref.alloca() {{.*}}memref<4xi32>
// STAGE: structured.spatial_region
// STAGE: %[[WEIGHT:.*]] = memref.load
// STAGE-NEXT: memref.store %[[WEIGHT]], %[[COPY:[a-z0-9]*]][
// STAGE: memref.load %[[COPY]][

// LAYOUT-LABEL: func.func @tiles
// LAYOUT: memref.store {{.*}}[%[[J:.*]], %[[I:.*]]] : memref<4x?xi32>

// DOUBLE-LABEL: func.func @tiles
// DOUBLE: %[[HALF:.*]] = arith.andi
// DOUBLE: memref.store {{.*}}[%[[HALF]], {{.*}} : memref<2x?x4xi32>
// DOUBLE: memref.load {{.*}}[%[[HALF]], {{.*}} : memref<2x?x4xi32>

// CHANNEL-LABEL: func.func @tiles
// CHANNEL-NOT: memref<?x4xi32>
// CHANNEL: return
func.func @tiles(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %one = arith.constant 1 : i32
  %weights = memref.get_global @weights : memref<4xi32>
  %tile = memref.alloc(%n) : memref<?x4xi32>
  %total = scf.for %t = %c0 to %n step %c1 iter_args(%before = %one) -> i32 {
    scf.for %i = %c0 to %n step %c1 {
      scf.for %j = %c0 to %c4 step %c1 {
        %weight = memref.load %weights[%j] : memref<4xi32>
        %place = arith.addi %t, %i : index
        %narrow = arith.index_cast %place : index to i32
        %value = arith.muli %weight, %narrow : i32
        memref.store %value, %tile[%i, %j] : memref<?x4xi32>
      }
    }
    %after = scf.for %i = %c0 to %n step %c1 iter_args(%outer = %before) -> i32 {
      %row = scf.for %j = %c0 to %c4 step %c1 iter_args(%hash = %outer) -> i32 {
        %value = memref.load %tile[%i, %j] : memref<?x4xi32>
        %twice = arith.addi %hash, %hash : i32
        %next = arith.xori %twice, %value : i32
        scf.yield %next : i32
      }
      scf.yield %row : i32
    }
    scf.yield %after : i32
  }
  memref.dealloc %tile : memref<?x4xi32>
  return %total : i32
}

// LARGE: 80000 bytes are over the 65536 of a copy
// AFTER: the buffer is read outside the loop
// COUNT: does not sweep the buffer in counted loops
func.func @leftovers(%n: index, %out: memref<?xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %large = memref.get_global @large : memref<20000xi32>
  %row = memref.alloca() : memref<4xi32>
  scf.for %t = %c0 to %n step %c1 {
    scf.for %j = %c0 to %c4 step %c1 {
      %weight = memref.load %large[%t] : memref<20000xi32>
      %value = arith.muli %weight, %weight : i32
      memref.store %value, %row[%j] : memref<4xi32>
    }
    %first = memref.load %row[%c0] : memref<4xi32>
    memref.store %first, %out[%t] : memref<?xi32>
  }
  %last = memref.load %row[%c1] : memref<4xi32>
  return %last : i32
}

// ESCAPES: the buffer escapes through `func.return`
func.func @returned(%i: index, %value: i32) -> memref<4x4xi32> {
  %tile = memref.alloc() : memref<4x4xi32>
  memref.store %value, %tile[%i, %i] : memref<4x4xi32>
  return %tile : memref<4x4xi32>
}
