// Casts between every integer and float type, and comparisons with NaN.
#include <math.h>
#include "../harness.h"

KERNEL void kernel(int n, const uint64_t *restrict bits, const double *restrict x, float real[restrict][4],
                   int64_t whole[restrict][4]) {
  for (int i = 0; i < n; i++) {
    real[i][0] = bits[i];
    real[i][1] = (int64_t)bits[i];
    real[i][2] = (double)(uint32_t)bits[i] - (int8_t)bits[i];
    union { float f; uint32_t u; } pun = {real[i][1]};
    whole[i][0] = pun.u;
    double v = x[i];
    whole[i][1] = (v < 1) | !(v >= 2) << 1 | (v != v) << 2 | (v == 0) << 3;
    if (!isnan(v)) whole[i][2] = (int64_t)(v * 1e15) + (int16_t)v, whole[i][3] = (uint64_t)(fabs(v) * 1e17);
  }
}

int main(void) {
  static uint64_t bits[300];
  static double x[300];
  static float real[300][4];
  static int64_t whole[300][4];
  FILL(bits, next_edgy());
  FILL(x, i % 9 == 0 ? NAN : i % 9 == 1 ? -0.0 : next_float());
  EACH_SIZE(300) kernel(n, bits, x, real, whole), SHOW(real), SHOW(whole);
}
