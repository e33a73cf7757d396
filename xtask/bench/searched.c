// Loops that only a search makes faster than an iteration a cycle.
#include "bench.h"

KERNEL saxpy(int n, float a, const float *restrict x, float *restrict y) {
  for (int i = 0; i < n; i++) y[i] = a * x[i] + y[i];
}

KERNEL blend(int n, const float *x, const float *y, float *out) {
  for (int i = 0; i < n; i++) out[i] = 0.25f * x[i] + y[i];
}

KERNEL total(int n, const int *x, unsigned *sum) {
  unsigned s = 0;
  for (int i = 0; i < n; i++) s += x[i];
  *sum = s;
}

KERNEL product(int rows, int columns, int depth, const float *a, const float *b, float *c) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) {
      float s = 0;
      for (int k = 0; k < depth; k++) s += a[i * depth + k] * b[k * columns + j];
      c[i * columns + j] = s;
    }
}

int main(int argc, char **argv) {
  int n = atoi(argv[1]);
  saxpy(n, 1.5f, ARRAY(float, n), ARRAY(float, n));
  blend(n, ARRAY(float, n), ARRAY(float, n), ARRAY(float, n));
  total(n, ARRAY(int, n), ARRAY(unsigned, 1));
  int side = n < 64 ? n : 64, cells = side * side;
  product(side, side, side, ARRAY(float, cells), ARRAY(float, cells), ARRAY(float, cells));
}
