// Equal pointers with equal subscripts take the unordered graph. A shift either way does not, nor
// does an array whose subscripts differ.
// RUN: clang-22 -O1 -ffp-contract=off %s -o native && ./native > expected
// RUN: weftc run %s --check --on dataflow \
// RUN:   -p 'raise,ownership{kernel=kernel},execution-shape{shape=split},memory{only=overlap-test drop-parent},schedule{only=unroll factor=4 drop-parent},special-math' \
// RUN:   2> summary | diff expected -
// RUN: FileCheck %s < summary
// CHECK: 5 launches, 3 on the ordered graph
#include "../kernels/harness.h"

KERNEL void kernel(int n, const float *same, const float *reversed, float *out) {
  for (int i = 0; i < n; i++) out[i] = same[i] * 3 - reversed[n - 1 - i];
}

int main(void) {
  static float a[16], b[16];
  FILL(a, next_float());
  FILL(b, next_float());
  kernel(opaque(11), a + 1, b, a + 1);
  kernel(opaque(11), b, b, a + 1);
  kernel(opaque(11), a, b, a + 1);
  kernel(opaque(11), a + 2, b, a + 1);
  kernel(opaque(11), b, a + 1, a + 1);
  SHOW(a);
}
