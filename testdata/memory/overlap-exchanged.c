// Two pointers trade places in each step. The test covers both arrays, and one step's accesses then
// need no order, so its loop can be dealt out to lanes. Arrays that share cells take the ordered graph.
// RUN: for way in SWAP PARITY GUARDED; do \
// RUN:   clang-22 -O1 -D$way %s -o native && ./native > expected && \
// RUN:   weftc run %s -D$way --check --on dataflow \
// RUN:     -p 'raise,ownership{kernel=kernel},execution-shape{shape=split},memory{only=overlap-test drop-parent},schedule{only=parallelize loop=2 factor=2 drop-parent},special-math' \
// RUN:     2> summary | diff expected - && FileCheck %s < summary || exit 1; done
// CHECK: 4 launches, 2 on the ordered graph

// Here both pointers come to one array.
// RUN: not weftc compile %s -DMERGED -o out \
// RUN:   -p 'raise,ownership{kernel=kernel},execution-shape{shape=split},memory{only=overlap-test drop-parent},schedule{only=parallelize loop=2 factor=2 drop-parent},special-math' \
// RUN:   2>&1 | FileCheck %s --check-prefix=MERGED
// MERGED: error: {{.*}}iteration
#include "../kernels/harness.h"

KERNEL void kernel(int steps, int n, unsigned *first, unsigned *second) {
  unsigned *from = first, *to = second, *old;
  for (int t = 0; t < steps; t++) {
#if defined(PARITY)
    from = t & 1 ? second : first, to = t & 1 ? first : second;
#endif
    for (int i = 1; i < n - 1; i++) to[i] = from[i - 1] * 3 + from[i + 1];
#if defined(SWAP)
    old = from, from = to, to = old;
#elif defined(GUARDED)
    if (t % 3) old = from, from = to, to = old;
#elif defined(MERGED)
    old = from, from = to, to = t % 3 ? old : to;
#endif
  }
}

int main(void) {
  static unsigned cells[48];
  static volatile int starts[] = {4, 28, 16, 19};
  FILL(cells, next());
  for (int i = 0; i < 4; i++) kernel(opaque(5), opaque(12), cells + 16, cells + starts[i]);
  SHOW(cells);
}
