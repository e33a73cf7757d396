// Applies a Hann window; stresses cosf of the loop index over one whole turn.
// ALSO-WITH: --max-ulp 4
#include <math.h>
#include <stdint.h>
#include <stdio.h>

enum { N = 1024 };

__attribute__((noinline))
void kernel(int n, float step, const float *restrict x, float *restrict y) {
  for (int i = 0; i < n; i++) y[i] = x[i] * (0.5f - 0.5f * cosf(step * (float)i));
}

static uint32_t seed = 303;
static uint32_t next(void) { return (seed = seed * 1664525u + 1013904223u) >> 8; }
static float next_float(void) { return (float)((int)(next() % 2001) - 1000) / 997.0f; }

// True unless the error is within 1e-5 of the unwindowed sample; the window itself reaches zero.
static int off(double got, double want, double sample) {
  return !(fabs(got - want) <= 1e-5 * fabs(sample));
}

int main(void) {
  static volatile int sizes[] = {0, 3, N, N - 57};
  static float x[N], y[N];
  for (int t = 0; t < 4; t++) {
    int n = sizes[t], bad = 0;
    float step = 6.2831853f / (float)(n - 1);
    for (int i = 0; i < N; i++) x[i] = next_float();
    kernel(n, step, x, y);
    for (int i = 0; i < n; i++) {
      double weight = (1.0 - cos((double)step * i)) / 2.0;
      bad += off(y[i], x[i] * weight, x[i]);
    }
    printf("bad=%d checked=%d\n", bad, n);
  }
  return 0;
}
