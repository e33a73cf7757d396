// Each actor keeps its source line and its debug scope, and the imported program runs.
// RUN: clang-22 -O1 -g -S -emit-llvm %s -o - | mlir-translate-22 --import-llvm --mlir-print-debuginfo -o %t.mlir
// RUN: weftc opt %t.mlir -p 'raise,ownership{kernel=kernel},execution-shape{shape=split},to-dataflow' \
// RUN:   --mlir-print-debuginfo --mlir-print-op-generic \
// RUN:   | mlir-opt-22 --allow-unregistered-dialect --mlir-print-debuginfo --mlir-print-local-scope \
// RUN:   | sed -n '/"dataflow.graph"/,/"dataflow.return"/p' | tail -n +3 > actors
// RUN: FileCheck %s < actors
// RUN: not grep -v 'loc(fused<#llvm.di_' actors
// RUN: weftc run %t.mlir --kernel kernel --search off --shape split --check | grep -x '5 8 11'

int printf(const char *, ...);

__attribute__((noinline)) void kernel(float *x, float a, int n) {
  // CHECK: "dataflow.stream"{{.*}}name = "kernel"{{.*}}locations.c":[[@LINE+1]]:
  for (int i = 0; i < n; i++) {
    // CHECK: "dataflow.load"{{.*}}di_lexical_block{{.*}}locations.c":[[@LINE+1]]:
    float value = x[i];
    // CHECK: arith.mulf{{.*}}di_lexical_block{{.*}}locations.c":[[@LINE+2]]:
    // CHECK: arith.addf{{.*}}di_lexical_block{{.*}}locations.c":[[@LINE+1]]:
    value = a * value + 2;
    // CHECK: "dataflow.store"{{.*}}di_lexical_block{{.*}}locations.c":[[@LINE+1]]:
    x[i] = value;
  }
}

int main(void) {
  float x[] = {1, 2, 3};
  kernel(x, 3, 3);
  printf("%g %g %g\n", x[0], x[1], x[2]);
}
