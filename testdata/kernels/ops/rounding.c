// Every rounding function, minima, signs and square roots, in both widths.
#include <math.h>
#include "../harness.h"

KERNEL void kernel(int n, const float *restrict x, double out[restrict][8]) {
  for (int i = 0; i < n; i++) {
    float f = x[i];
    double d = f * 0.5;
    out[i][0] = floorf(f) + ceil(d);
    out[i][1] = truncf(f) - round(d);
    out[i][2] = rintf(f) * nearbyint(d);
    out[i][3] = fminf(f, 3.5f) + fmax(d, -2.25);
    out[i][4] = copysign(sqrt(fabs(d)), d) + sqrtf(fabsf(f));
    out[i][5] = lrintf(f) + lround(d);
    out[i][6] = fmaf(f, f, -1.0f);
    out[i][7] = isfinite(1 / d) ? 1 / f : signbit(d) ? -1 : 1;
  }
}

int main(void) {
  static float x[300];
  static double out[300][8];
  FILL(x, i % 2 ? next_float() : ((int)i - 150) * 0.25f);
  EACH_SIZE(300) kernel(n, x, out), SHOW(out);
}
