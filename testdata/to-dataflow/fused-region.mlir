// RUN: weftc opt %s --loom-lower-for-to-graph --mlir-disable-threading | FileCheck %s --implicit-check-not=spatial_region

// CHECK: dataflow.graph private @[[GRAPH:[a-z_]+]](
// CHECK: %[[FMA:.*]] = math.fma %arg0, %arg1, %arg2 fastmath<nnan,contract> : f32
// CHECK: dataflow.return %[[FMA]]
// CHECK: func.func @selected
// CHECK-NEXT: %[[RESULT:.*]] = dataflow.launch @[[GRAPH]](%arg0, %arg1, %arg2)
// CHECK-NEXT: return %[[RESULT]]
func.func @selected(%x: f32, %y: f32, %z: f32) -> f32 {
  %result = structured.spatial_region "kernel" (%a = %x, %b = %y, %c = %z) : (f32, f32, f32) -> f32 {
    %0 = math.fma %a, %b, %c fastmath<nnan,contract> : f32
    structured.spatial_yield %0 : f32
  }
  return %result : f32
}
