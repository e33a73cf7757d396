// Dependences that run forwards, backwards and over a run-time distance.
#include "../harness.h"

KERNEL void kernel(int n, int gap, int *restrict a, int *restrict b, int *restrict c, int *restrict d) {
  for (int i = 0; i < n; i++) {
    a[i] = a[i + 1] ^ i;
    b[i + 3] = b[i] / 3 + a[i];
    c[i + 8 + gap] = c[i + 8] * 3 % 1001;
    d[n - i] = d[i] + 1;
  }
}

int main(void) {
  static int a[220], b[220], c[220], d[220];
  FILL(a, next() % 999);
  FILL(b, next() % 999);
  FILL(c, next() % 999);
  EACH_SIZE(200) for (int gap = -2; gap <= 2; gap++) kernel(n, gap, a, b, c, d), SHOW(a), SHOW(b), SHOW(c), SHOW(d);
}
