// Loads of a cell that the kernel never writes share one port.
// RUN: weftc opt %s -p 'raise,ownership{kernel=later}' | FileCheck %s --check-prefix=LATER
// RUN: weftc opt %s -p 'raise,ownership{kernel=written}' | FileCheck %s --check-prefix=WRITTEN
// RUN: weftc opt %s -p 'raise,ownership{kernel=guarded}' | FileCheck %s --check-prefix=GUARDED

// The load that always runs moves ahead of the branch, and serves the one inside it.
// LATER-LABEL: spatial_region "later"
// LATER: memref.load
// LATER: scf.if
// LATER-NOT: memref.load
// LATER: spatial_yield
func.func @later(%in: memref<8xi32> {llvm.noalias}, %out: memref<8xi32>, %i: index, %c: i1) -> i32 {
  %one = arith.constant 1 : index
  scf.if %c {
    %next = arith.addi %i, %one : index
    %first = memref.load %in[%next] : memref<8xi32>
    memref.store %first, %out[%i] : memref<8xi32>
  }
  %next = arith.addi %one, %i : index
  %second = memref.load %in[%next] : memref<8xi32>
  return %second : i32
}

// WRITTEN-LABEL: spatial_region "written"
// WRITTEN: memref.load
// WRITTEN: memref.store
// WRITTEN: memref.load
// WRITTEN: spatial_yield
func.func @written(%in: memref<8xi32>, %out: memref<8xi32>, %i: index, %j: index) -> i32 {
  %first = memref.load %in[%i] : memref<8xi32>
  memref.store %first, %out[%j] : memref<8xi32>
  %second = memref.load %in[%i] : memref<8xi32>
  return %second : i32
}

// Neither is sure to run, so the index may be out of range.
// GUARDED-LABEL: spatial_region "guarded"
// GUARDED: scf.if
// GUARDED-NEXT: memref.load
// GUARDED: scf.if
// GUARDED-NEXT: memref.load
// GUARDED: spatial_yield
func.func @guarded(%in: memref<8xi32> {llvm.noalias}, %out: memref<8xi32>, %i: index, %j: index, %c: i1, %d: i1) {
  scf.if %c {
    %first = memref.load %in[%i] : memref<8xi32>
    memref.store %first, %out[%i] : memref<8xi32>
  }
  scf.if %d {
    %second = memref.load %in[%i] : memref<8xi32>
    memref.store %second, %out[%j] : memref<8xi32>
  }
  return
}
