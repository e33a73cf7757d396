// RUN: not weftc opt %s --ownership=kernel=f 2>&1 | FileCheck %s

// CHECK: index-lanes.mlir:{{[0-9:]+}} error: {{.*}}vector<2xindex>
func.func @f(%x: vector<2xindex>) -> vector<2xindex> {
  %y = arith.addi %x, %x : vector<2xindex>
  return %y : vector<2xindex>
}
