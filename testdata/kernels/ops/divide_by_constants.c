// Quotients and remainders by constants, which become multiplications.
#include "../harness.h"

KERNEL void kernel(int n, const int32_t *restrict x, uint32_t out[restrict][8]) {
  for (int i = 0; i < n; i++) {
    out[i][0] = x[i] / 7;
    out[i][1] = x[i] % 1000;
    out[i][2] = x[i] / 16;
    out[i][3] = (uint32_t)x[i] / 7;
    out[i][4] = (uint32_t)x[i] % 10;
    out[i][5] = (int16_t)x[i] / 3 + (uint8_t)x[i] / 5;
    out[i][6] = x[i] / 2 + x[i] / -5;
    out[i][7] = (uint32_t)x[i] / 2000000011u;
  }
}

int main(void) {
  static int32_t x[600];
  static uint32_t out[600][8];
  FILL(x, next_edgy());
  EACH_SIZE(600) kernel(n, x, out), SHOW(out);
}
