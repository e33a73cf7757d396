// The kernel writes through `dst` and reads through `src`, which slide past each other in one array.
// Overlapping, identical, adjacent and distant placements must all give the native bytes.
// RUN: for shape in STRIDED CAUSAL PADDED WRAPPING LOOKUP COMPACT WALK UNTIL; do \
// RUN:   clang-22 -O1 -D$shape %s -o native && ./native > expected && \
// RUN:   weftc run %s -D$shape -q --check --on dataflow \
// RUN:     -p 'raise,ownership{kernel=kernel},execution-shape{shape=split},memory{only=overlap-test drop-parent},special-math' \
// RUN:   | diff expected - || exit 1; done
#include "../kernels/harness.h"

KERNEL void kernel(int n, int k, unsigned *dst, const unsigned *src) {
#if defined(STRIDED)
  for (int i = 0; i < n; i++) dst[i * k] = src[n - 1 - i] * 3 + 1;
#elif defined(CAUSAL)
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) dst[i] += src[i - j] * (j + 2);
#elif defined(PADDED)
  for (int i = 0; i < n; i++) dst[i] = (i > 0 ? src[i - 1] : 5) * 3 + (i + 1 < n ? src[i + 1] : 7);
#elif defined(WRAPPING)
  for (int i = 0; i < n; i++) dst[i] = src[(unsigned)i * (unsigned)(k + 2)] * 3 + src[(i + k) & 3];
#elif defined(LOOKUP)
  for (int i = 0; i < n; i++) dst[i] = src[dst[i] % 7] * 3 + src[dst[i] >> 29];
#elif defined(COMPACT)
  for (int i = 0; i < n; i++)
    if (src[i] & 16) *dst++ = src[i] * 3;
#elif defined(WALK)
  for (int i = 0; i < n; i++, src += k)
    for (int j = 0; j < 3; j++) *dst-- = src[j] * 3 + 1;
#elif defined(UNTIL)
  for (int i = 0; i < n && src[i] % 11; i++) dst[i] = src[i] * 3 + 1;
#endif
}

int main(void) {
  static unsigned cells[128];
  for (int distance = -20; distance <= 20; distance++) {
    for (int trial = 0; trial < 4; trial++) {
      FILL(cells, next());
      kernel((int)(next() % 8) - 1, (int)(next() % 5) - 2, cells + 56 + distance, cells + 56);
      SHOW(cells);
    }
  }
}
