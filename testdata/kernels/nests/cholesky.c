// Triangular loops with divisions and square roots on one matrix.
#include <math.h>
#include "../harness.h"

KERNEL void kernel(int n, double a[][12]) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++) {
      for (int k = 0; k < j; k++) a[i][j] -= a[i][k] * a[j][k];
      a[i][j] /= a[j][j];
    }
    for (int k = 0; k < i; k++) a[i][i] -= a[i][k] * a[i][k];
    a[i][i] = sqrt(a[i][i]);
  }
}

int main(void) {
  static double a[12][12];
  EACH_SIZE(12) {
    for (int i = 0; i < 144; i++) a[i / 12][i % 12] = next_float() + (i % 13 ? 0 : 2000);
    kernel(n, a), SHOW(a);
  }
}
