// Narrow indices that wrap round, and so come back to cells that were written before.
#include "../harness.h"

KERNEL void kernel(unsigned n, uint8_t start, uint32_t *restrict ring, uint32_t *restrict pair) {
  uint8_t fast = start;
  for (unsigned i = 0; i < n; i++, fast += 128) {
    ring[(uint8_t)(start + i)] += i * i;
    pair[fast] = pair[fast] * 3 + i;
  }
}

int main(void) {
  static uint32_t ring[256], pair[256];
  EACH_SIZE(700) kernel(n, 250, ring, pair), SHOW(ring), SHOW(pair);
}
