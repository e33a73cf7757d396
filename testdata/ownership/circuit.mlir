// RUN: not weftc compile %s --kernel f -o out 2>&1 | FileCheck %s

struct.def @S {
  function.def private @product() -> !struct.type<@S>
}
// CHECK: circuit.mlir:[[@LINE+1]]:1: error: a function of a circuit cannot be a kernel
function.def @f(%s: !struct.type<@S>) {
  function.return
}
