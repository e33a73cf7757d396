// Conditional appends at both ends of one array.
#include "../harness.h"

KERNEL int kernel(int n, float pivot, const float *restrict x, float *restrict out) {
  float *low = out, *high = out + n;
  for (int i = 0; i < n; i++) {
    if (x[i] < pivot) *low++ = x[i];
    else *--high = -x[i];
  }
  return (int)(low - out);
}

int main(void) {
  static float x[400], out[400];
  FILL(x, next_float());
  EACH_SIZE(400) printf("%d\n", kernel(n, 11.0f, x, out)), SHOW(out);
}
