// RUN: weftc explore %s --kernel scale --shape split -o found | FileCheck %s --implicit-check-not=printed
// CHECK: All candidates: ownership:function execution-shape:split
// CHECK: # fabric bound cost estimated measured area in cells units outcome decisions
// CHECK: * 1 default {{([0-9]+ +){5}.*}} port{{.*}} memory:overlap-test schedule:unroll
// CHECK: * {{.*}} ranked out no more
// CHECK: Pareto front of measured cycles against area
// CHECK: Not mapped, ranked out:
// CHECK: its bound is

// What it measures for a candidate is what a run of that candidate takes.
// RUN: weftc run %s --replay found/1 --check --stats stats.json | grep printed
// RUN: test $(grep -m1 -oP '"measured_cycles": \K\d+' found/explore.json) = $(grep -oP '"cycles": \K\d+' stats.json)

// A Fabric that refuses the kernel is one more result.
// RUN: weftc explore %s --kernel scale --shape fused --search off --fabric small --fabric default --fabric large \
// RUN:   | FileCheck %s --check-prefix=FABRICS
// FABRICS: whole fabric area in cells cost measured outcome
// FABRICS-NEXT: * default {{.*}} selected #
// FABRICS-NEXT: large {{.*}} selected #
// FABRICS-NEXT: small {{[0-9]+}} refused: `small` has no unit for `math.fma`
// RUN: not weftc explore %s --kernel scale --shape fused --fabric small 2>&1 | FileCheck %s --check-prefix=NONE
// NONE: explore.c:{{.*}} error: `small` has no unit for `math.fma`
// RUN: weftc compile %s --kernel scale --fabric small --fabric large -o out; test $? = 2

// RUN: weftc fabric new --rows 4 --columns 4 --fifo-depth 32 -o deep.mlir
// RUN: weftc explore %s --kernel scale --search off --no-run --fabric deep.mlir | FileCheck %s --check-prefix=UNRUN
// UNRUN: # fabric bound cost area in units units
// UNRUN: Nothing is measured

#include <stdio.h>

void scale(int n, float gain, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] = gain * x[i] + 1;
}

int main(void) {
  static float x[200], y[200];
  scale(200, 2, x, y);
  scale(9, 3, y, y + 1);
  printf("printed %g\n", y[9]);
}
