// An in-place nine-point stencil with run-time rows.
#include "../harness.h"

KERNEL void kernel(int steps, int n, double *restrict a) {
  for (int t = 0; t < steps; t++)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++) {
        double sum = a[(i - 1) * n + j - 1] + a[(i - 1) * n + j] + a[(i - 1) * n + j + 1];
        sum = sum + a[i * n + j - 1] + a[i * n + j] + a[i * n + j + 1];
        a[i * n + j] = (sum + a[(i + 1) * n + j - 1] + a[(i + 1) * n + j] + a[(i + 1) * n + j + 1]) / 9.0;
      }
}

int main(void) {
  static double a[100];
  FILL(a, next_float());
  EACH_SIZE(10) kernel(3, n, a), kernel(4, opaque(3), a), SHOW(a);
}
