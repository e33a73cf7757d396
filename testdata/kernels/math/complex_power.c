// Real powers of complex numbers; stresses the two-argument functions, which need a grant.
// FLAGS: --max-ulp 4
#define _GNU_SOURCE
#include <math.h>
#include <stdio.h>

enum { N = 120 };

__attribute__((noinline))
void kernel(int n, float power, float *restrict re, float *restrict im) {
  for (int i = 0; i < n; i++) {
    float size = powf(re[i] * re[i] + im[i] * im[i], power / 2), sine, cosine;
    sincosf(power * atan2f(im[i], re[i]), &sine, &cosine);
    re[i] = size * cosine;
    im[i] = size * sine;
  }
}

int main(void) {
  static volatile int sizes[] = {0, 3, N};
  static float re[N], im[N];
  for (int t = 0; t < 3; t++) {
    int n = sizes[t], bad = 0;
    for (int i = 0; i < N; i++) re[i] = i % 11 - 5, im[i] = i / 11 - 5;
    kernel(n, 1.5f, re, im);
    for (int i = 0; i < n; i++) {
      double x = i % 11 - 5, y = i / 11 - 5, size = pow(hypot(x, y), 1.5), angle = 1.5 * atan2(y, x);
      bad += !(hypot(re[i] - size * cos(angle), im[i] - size * sin(angle)) <= 1e-5 * size);
    }
    printf("bad=%d checked=%d\n", bad, n);
  }
  return 0;
}
