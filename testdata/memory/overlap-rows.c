// Once the test knows that `j + 1` stays in its row, rows can be jammed. A whole row passes, and
// one cell more takes the ordered graph.
// RUN: clang-22 -O1 -ffp-contract=off %s -o native && ./native > expected
// RUN: weftc run %s --check --on dataflow \
// RUN:   -p 'raise,ownership{kernel=kernel},execution-shape{shape=split},memory{only=overlap-test drop-parent},schedule{only=jam loop=1 factor=2 drop-parent},special-math' \
// RUN:   2> summary | diff expected -
// RUN: FileCheck %s < summary
// CHECK: 3 launches, 1 on the ordered graph
#include "../kernels/harness.h"

KERNEL void kernel(int rows, int n, unsigned a[][8]) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < n - 1; j++) a[i][j] = a[i][j] * 3 + a[i][j + 1];
}

int main(void) {
  static unsigned cells[56];
  FILL(cells, next());
  for (int n = 7; n <= 9; n++) kernel(opaque(5), opaque(n), (void *)cells);
  SHOW(cells);
}
