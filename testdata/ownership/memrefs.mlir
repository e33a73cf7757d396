// RUN: weftc opt %s -p 'raise,ownership{kernel=lookup}' | FileCheck %s
// RUN: diff <(weftc opt %s -p 'ownership{kernel=lookup}') <(weftc opt %s -p 'ownership{kernel=lookup,kernel=lookup}')

memref.global "private" constant @table : memref<2xf32> = dense<[1.0, 2.0]>

func.func private @entry(%at: index) -> f32 {
  %table = memref.get_global @table : memref<2xf32>
  %value = memref.load %table[%at] : memref<2xf32>
  return %value : f32
}

// CHECK-LABEL: @lookup
// CHECK-DAG: memref.get_global @table
// CHECK-DAG: %[[SCRATCH:.*]] = memref.alloc(%arg1)
// CHECK-DAG: %[[OUT:.*]] = memref.alloc()
// CHECK: structured.spatial_region
// CHECK-NOT: {{call|execute_region}}
// CHECK: structured.spatial_yield{{$}}
// CHECK: memref.dealloc %[[SCRATCH]]
// CHECK: return %[[OUT]]
func.func @lookup(%at: memref<8xindex>, %n: index) -> memref<8xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %scratch = memref.alloc(%n) : memref<?xf32>
  %out = memref.alloc() : memref<8xf32>
  scf.for %i = %c0 to %n step %c1 {
    %value = scf.execute_region -> f32 {
      %index = memref.load %at[%i] : memref<8xindex>
      %entry = func.call @entry(%index) : (index) -> f32
      scf.yield %entry : f32
    }
    memref.store %value, %scratch[%i] : memref<?xf32>
    %first = memref.load %scratch[%c0] : memref<?xf32>
    memref.store %first, %out[%i] : memref<8xf32>
  }
  memref.dealloc %scratch : memref<?xf32>
  return %out : memref<8xf32>
}
