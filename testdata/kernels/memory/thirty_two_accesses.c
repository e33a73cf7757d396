// As many accesses as a kernel may have, any two of which may alias.
#include "../harness.h"

#define STEP(k) p[k] = q[k] ^ (uint32_t)i;

KERNEL void kernel(int n, uint32_t *p, uint32_t *q) {
  for (int i = 0; i < n; i++, p += 3, q += 2) {
    STEP(0) STEP(1) STEP(2) STEP(3) STEP(4) STEP(5) STEP(6) STEP(7)
    STEP(8) STEP(9) STEP(10) STEP(11) STEP(12) STEP(13) STEP(14) STEP(15)
  }
}

int main(void) {
  static uint32_t cells[200];
  FILL(cells, next());
  EACH_SIZE(40) kernel(n, cells, cells + 20), SHOW(cells);
}
