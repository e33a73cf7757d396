// Once the test knows that the stride is positive, iterations are apart. Other strides take the ordered graph.
// RUN: for type in int long unsigned; do \
// RUN:   clang-22 -O1 -DSTRIDE=$type %s -o native && ./native > expected && \
// RUN:   weftc run %s -DSTRIDE=$type --check --on dataflow \
// RUN:     -p 'raise,ownership{kernel=kernel},execution-shape{shape=split},memory{only=overlap-test drop-parent},schedule{only=parallelize factor=2 drop-parent},special-math' \
// RUN:     2> summary | diff expected - && FileCheck %s < summary || exit 1; done
// CHECK: 5 launches, 2 on the ordered graph
#include "../kernels/harness.h"

KERNEL void kernel(long n, STRIDE stride, unsigned *a) {
  for (long i = 0; i < n; i++) a[i * stride] = a[i * stride] * 3 + i;
}

int main(void) {
  static unsigned cells[48];
  FILL(cells, next());
  for (int stride = -1; stride <= 3; stride++) {
    int is_valid = stride >= 0 || (STRIDE)-1 < 0;
    kernel(opaque(9), opaque(is_valid ? stride : 0), cells + 12);
  }
  SHOW(cells);
}
