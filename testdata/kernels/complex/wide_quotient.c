// Complex quotients; stresses operands near 1e30 and 1e-30, whose squares leave the float range.
// FLAGS: --complex improved
#include <complex.h>
#include <stdint.h>
#include <stdio.h>

enum { N = 700 };

__attribute__((noinline))
void kernel(int n, const float complex *restrict a, const float complex *restrict b,
            float complex *restrict quotient) {
  for (int i = 0; i < n; i++) quotient[i] = a[i] / b[i];
}

static uint32_t seed = 240;
static uint32_t next(void) { return (seed = seed * 1664525u + 1013904223u) >> 8; }
static float next_float(void) { return (float)((int)(next() % 2001) - 1000) / 997.0f; }

static float complex next_complex(float scale) {
  float re = next_float(), im = next_float();
  return __builtin_complex(re * scale, im * scale);
}

// True unless `got` is within a norm-wise relative error of 1e-5 of `want`.
static int off(double complex got, double complex want) {
  return !(cabs(got - want) <= 1e-5 * cabs(want));
}

int main(void) {
  static volatile int sizes[] = {0, 1, N, N - 3};
  static const float above[] = {1.0f, 1e30f, 1e-30f, 1.0f, 1.0f, 1e30f, 1e-30f};
  static const float below[] = {1.0f, 1e30f, 1e-30f, 1e30f, 1e-30f, 1.0f, 1.0f};
  static float complex a[N], b[N], quotient[N];
  for (int t = 0; t < 4; t++) {
    int n = sizes[t], bad = 0;
    for (int i = 0; i < N; i++) {
      a[i] = next_complex(above[i % 7]);
      b[i] = next_complex(below[i % 7]);
      if (i % 11 == 9) b[i] = crealf(b[i]);
      if (i % 11 == 10) b[i] = __builtin_complex(0.0f, cimagf(b[i]));
      if (b[i] == 0.0f) b[i] = below[i % 7];
    }
    kernel(n, a, b, quotient);
    for (int i = 0; i < n; i++) bad += off(quotient[i], (double complex)a[i] / b[i]);
    printf("bad=%d checked=%d\n", bad, n);
  }
  return 0;
}
