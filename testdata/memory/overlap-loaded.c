// The host reads the sizes and the pointer for the test, but only where the kernel would. So the
// rows can be jammed, a null matrix is never read, and an overlap takes the ordered graph.
// RUN: clang-22 -O1 -ffp-contract=off %s -o native && ./native > expected
// RUN: weftc run %s --check --on dataflow \
// RUN:   -p 'raise,ownership{kernel=kernel},execution-shape{shape=split},memory{only=overlap-test drop-parent},schedule{only=jam loop=1 factor=2 drop-parent},special-math' \
// RUN:   2> summary | diff expected -
// RUN: FileCheck %s < summary
// CHECK: 4 launches, 1 on the ordered graph
#include "../kernels/harness.h"

struct Matrix { int rows, columns; const float *cells; };

KERNEL void kernel(int is_on, const struct Matrix *a, float *y) {
  if (is_on)
    for (int i = 0; i < a->rows; i++) {
      y[i] = 1;
      for (int j = 0; j < a->columns; j++) y[i] += a->cells[i * a->columns + j];
    }
}

int main(void) {
  static float cells[40];
  FILL(cells, next_float());
  kernel(opaque(0), NULL, cells);
  kernel(opaque(1), &(struct Matrix){3, 0, NULL}, cells + 36);
  kernel(opaque(1), &(struct Matrix){5, 4, cells}, cells + 20);
  kernel(opaque(1), &(struct Matrix){5, 4, cells}, cells + 7);
  SHOW(cells);
}
