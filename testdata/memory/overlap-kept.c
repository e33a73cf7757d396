// The index of a maximum is one of those that the loop has seen, so a row that it picks has a range.
// Arrays that touch pass on either side, and one shared cell fails.
// RUN: clang-22 -O1 %s -o native && ./native > expected
// RUN: weftc run %s --check --on dataflow \
// RUN:   -p 'raise,ownership{kernel=kernel},execution-shape{shape=split},memory{only=overlap-test drop-parent},special-math' \
// RUN:   2> summary | diff expected -
// RUN: FileCheck %s < summary
// CHECK: 4 launches, 2 on the ordered graph
#include "../kernels/harness.h"

KERNEL void kernel(int n, const unsigned *rows, unsigned *out) {
  int best = 0;
  unsigned most = 0;
  for (int i = 0; i < n; i++)
    if (rows[i] > most) most = rows[i], best = i;
  for (int j = 0; j < n; j++) out[j] = rows[best * n + j] * 3;
}

int main(void) {
  static unsigned cells[48];
  static volatile int starts[] = {6, 26, 7, 25};
  for (int i = 0; i < 4; i++) {
    FILL(cells, next());
    kernel(opaque(4), cells + 10, cells + starts[i]);
    SHOW(cells);
  }
}
