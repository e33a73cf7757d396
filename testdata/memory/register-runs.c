// Cells under guards, in inner loops and in a tested loop. A cell that the program does not touch is null.
// RUN: for shape in SUM GUARDED NESTED TESTED STORED READ; do \
// RUN:   clang-22 -O1 -D$shape %s -o native && ./native > expected && \
// RUN:   weftc run %s -D$shape -q --check --on dataflow \
// RUN:     -p 'raise,ownership{kernel=kernel},execution-shape{shape=split},memory{only=overlap-test drop-parent},memory{only=register drop-parent},special-math' \
// RUN:   | diff expected - || exit 1; done
#include "../kernels/harness.h"

KERNEL void kernel(int n, int m, int *cell, int *a) {
#if defined(SUM)
  for (int i = 0; i < n; i++) *cell += a[i]++;
#elif defined(GUARDED)
  for (int i = 0; i < n; i++)
    if (a[i]++ < m) *cell += i + 1;
#elif defined(NESTED)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) *cell = *cell * 3 + a[i + j]++;
#elif defined(TESTED)
  for (int i = 0; i < n && a[i] != 3; i++) *cell ^= a[i]++;
#elif defined(STORED)
  for (int i = 0; i < n; i++)
    if (a[i] < m) *cell = i;
#elif defined(READ)
  for (int i = 0; i < n; i++) a[i] += *cell;
#endif
}

int main(void) {
  static int cells[24];
  for (int trial = 0; trial < 120; trial++) {
    FILL(cells, next() % 8);
    int n = (int)(next() % 7) - 1, m = next() % 4, *cell = cells + next() % 24;
#if defined(GUARDED) || defined(NESTED) || defined(STORED)
    if (m == 0) cell = 0;
#endif
    kernel(n, m, n > 0 ? cell : 0, cells + 4);
    SHOW(cells);
  }
}
