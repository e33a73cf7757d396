// A `float` store cannot change an `int`, so the lanes need no order. A byte may be part of anything.
// RUN: weftc compile %s -DINDEX=int -o %t \
// RUN:   -p 'raise,ownership{kernel=kernel},execution-shape{shape=split},schedule{only=parallelize factor=2 drop-parent},special-math'
// RUN: not weftc compile %s -DINDEX=char -o %t \
// RUN:   -p 'raise,ownership{kernel=kernel},execution-shape{shape=split},schedule{only=parallelize factor=2 drop-parent},special-math' \
// RUN:   2>&1 | FileCheck %s
// CHECK: may touch the cell of an earlier iteration's
void kernel(int n, const INDEX *in, float *out) {
  for (int i = 0; i < n; i++) out[i] = in[i];
}
