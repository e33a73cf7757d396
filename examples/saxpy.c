// y = a * x + y. Try: weftc run examples/saxpy.c --kernel saxpy --check
#include <stdio.h>

enum { N = 1000 };

static void saxpy(int n, float a, const float *restrict x, float *restrict y) {
  for (int i = 0; i < n; i++) y[i] = a * x[i] + y[i];
}

int main(void) {
  static float x[N], y[N];
  for (int i = 0; i < N; i++) x[i] = i, y[i] = 1;
  saxpy(N, 2.5f, x, y);
  printf("y[0] = %g, y[%d] = %g\n", y[0], N - 1, y[N - 1]);
}
