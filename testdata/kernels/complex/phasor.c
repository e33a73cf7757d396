// Sums `cexpf` of each element times a factor that comes and goes by value.
// FLAGS: --complex improved
#include <complex.h>
#include "../harness.h"

KERNEL float complex kernel(int n, const float complex *z, float complex factor) {
  float complex sum = 0;
  for (int i = 0; i < n; i++) sum += cexpf(z[i]) * factor;
  return sum;
}

int main(void) {
  static float complex z[24];
  FILL(z, __builtin_complex(i / 16.0f - 1, i / 3.0f));
  EACH_SIZE(24) {
    float complex sum = kernel(n, z, __builtin_complex(0.5f, -2.0f));
    printf("%.2f %.2f\n", crealf(sum), cimagf(sum));
  }
}
