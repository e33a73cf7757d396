// Arrays that only touch take the unordered graph. One shared element takes the ordered one.
// RUN: weftc run %s --check --on dataflow \
// RUN:   -p 'raise,ownership{kernel=kernel},execution-shape{shape=split},memory{only=overlap-test drop-parent},special-math' \
// RUN:   2>&1 | FileCheck %s
// CHECK: 4 launches
// CHECK-SAME: 2 on the ordered graph
#include "../kernels/harness.h"

static unsigned cells[60];

// It reads `src[0..n]`, by a guard and a triangle, and writes `cells[20..20+n]`.
KERNEL void kernel(int n, const unsigned *src) {
  for (int i = 0; i < n; i++) {
    if (i > 0) cells[20 + i] ^= src[i - 1];
    for (int j = 0; j <= i; j++) cells[20 + i] += src[i - j];
  }
}

int main(void) {
  static volatile int starts[] = {10, 30, 11, 29};
  FILL(cells, next());
  for (int i = 0; i < 4; i++) kernel(opaque(10), cells + starts[i]);
  SHOW(cells);
}
