// Kernels are found in several places, and the results are those of a native build.
// RUN: clang-22 -O1 -ffp-contract=off %s -o native && ./native > expected
// RUN: weftc run %s --shape split --search off --check 2> summary < /dev/null | diff - expected
// RUN: FileCheck %s --implicit-check-not=unused < summary
// RUN: weftc compile %s --search off -o first 2>&1 | FileCheck %s --check-prefix=STATIC
// RUN: weftc compile %s --replay first/manifest.json -q -o second
// RUN: cmp first/selected.mlir second/selected.mlir
#include <stdio.h>

enum { N = 300 };
float x[N], y[N];

// CHECK-DAG: weftc: scale: {{.*}} 2 launches, {{.*}} [ownership:function execution-shape:split]
static void scale(int n, float a, const float *restrict from, float *restrict to) {
  for (int i = 0; i < n; i++) to[i] = a * from[i] + to[i];
}

// A scope that never ran is not considered, but a static estimate cannot know.
// STATIC-DAG: weftc: unused: {{.*}} [ownership:function
// STATIC-DAG: ranked scopes by a static estimate
__attribute__((noinline)) void unused(int n) {
  for (int i = 0; i < n; i++) x[i] = x[i] * y[i] - 1;
}

int main(int argc, char **argv) {
  // CHECK-DAG: weftc: main:[[@LINE+1]]: {{.*}} 1 launch, {{.*}} [ownership:loop(in=main,nth=1)
  for (int i = 0; i < N; i++) x[i] = i % 17 / 3.0f;
  // CHECK-DAG: `main:[[@LINE+1]]` is no kernel (illegal): cannot run on the Fabric: it calls `printf`
  for (int round = 0; round < 2 * argc; round++) {
    scale(N - argc, 0.3f + round, x, y);
    printf("round %d\n", round);
    float sum = 0;
    int above = 0;
    // CHECK-DAG: weftc: main:[[@LINE+1]]: {{.*}} 2 launches, {{.*}} [ownership:loop(in=main,nth=3)
    for (int i = 0; i < N; i++) sum += y[i], above += y[i] > 1;
    printf("%a %d\n", sum, above);
  }
  if (argc > 5) unused(argc * 40);
}
// CHECK-DAG: ranked scopes by a profiling run
// CHECK-DAG: check passed
