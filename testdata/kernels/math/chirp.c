// A sweep between two pitches; stresses builtins, a value outside the loop and large angles.
// ALSO-WITH: --max-ulp 4
#include <math.h>
#include <stdio.h>

enum { N = 200 };

__attribute__((noinline))
void kernel(int n, float ratio, float *restrict phase, float *restrict wave) {
  float step = __builtin_log2f(ratio) / (float)n;
  for (int i = 0; i < n; i++) {
    phase[i] = exp2f(step * (float)i);
    wave[i] = sinf(phase[i]);
  }
}

int main(void) {
  static volatile int sizes[] = {0, 3, N};
  static float phase[N], wave[N];
  for (int t = 0; t < 3; t++) {
    int n = sizes[t], bad = 0;
    kernel(n, 1e9f, phase, wave);
    for (int i = 0; i < n; i++) {
      bad += !(fabs(phase[i] / pow(1e9, (double)i / n) - 1) <= 2e-5);
      bad += !(fabs(wave[i] - sin(phase[i])) <= 1e-6);
    }
    printf("bad=%d checked=%d\n", bad, n);
  }
  return 0;
}
