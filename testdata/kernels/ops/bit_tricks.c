// Bit counts, rotates, funnel shifts, byte swaps and bit reversal.
#include "../harness.h"

KERNEL void kernel(int n, const uint64_t *restrict x, uint64_t out[restrict][6]) {
  for (int i = 0; i < n; i++) {
    uint64_t v = x[i];
    uint32_t w = (uint32_t)v, by = i & 31;
    out[i][0] = __builtin_popcountll(v) + (v ? __builtin_clzll(v) : 64);
    out[i][1] = (w ? __builtin_ctz(w) : 32) ^ __builtin_bswap16(w);
    out[i][2] = w << by | w >> (-by & 31);
    out[i][3] = v >> 13 | (uint64_t)i << 51;
    out[i][4] = __builtin_bswap64(v) + __builtin_bitreverse32(w);
    out[i][5] = __builtin_rotateright8(w, i) + ((int64_t)v >> by);
  }
}

int main(void) {
  static uint64_t x[300], out[300][6];
  FILL(x, next_edgy());
  EACH_SIZE(300) kernel(n, x, out), SHOW(out);
}
