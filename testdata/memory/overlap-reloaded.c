// The kernel changes its own limit, so the host may not read it ahead of the launch.
// RUN: clang-22 -O1 -ffp-contract=off %s -o native && ./native > expected
// RUN: weftc run %s --check --on dataflow \
// RUN:   -p 'raise,ownership{kernel=kernel},execution-shape{shape=split},memory{only=overlap-test drop-parent},special-math' \
// RUN:   2> summary | diff expected -
// RUN: FileCheck %s < summary
// CHECK: memory:overlap-test
#include "../kernels/harness.h"

KERNEL void kernel(int n, const int *limit, int *out) {
  for (int i = 0; i < n; i++) out[i] = i < *limit ? i + 1 : out[i + 1];
}

int main(void) {
  static int cells[12] = {5, 9, 9, 9, 9, 9, 9, 9, 7};
  kernel(opaque(6), cells, cells);
  kernel(opaque(6), cells + 8, cells);
  SHOW(cells);
}
