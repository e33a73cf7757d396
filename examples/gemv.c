// y = A x. Try: weftc run examples/gemv.c --kernel gemv --report gemv.html
#include <stdio.h>

enum { ROWS = 48, COLUMNS = 200 };

static void gemv(int rows, int columns, const float *a, const float *x, float *restrict y) {
  for (int i = 0; i < rows; i++) {
    float sum = 0;
    for (int j = 0; j < columns; j++)
      sum += a[i * columns + j] * x[j];
    y[i] = sum;
  }
}

int main(void) {
  static float a[ROWS * COLUMNS], x[COLUMNS], y[ROWS];
  for (int i = 0; i < ROWS * COLUMNS; i++) a[i] = i % 7;
  for (int j = 0; j < COLUMNS; j++) x[j] = j % 3;
  gemv(ROWS, COLUMNS, a, x, y);
  printf("y[0] = %g, y[%d] = %g\n", y[0], ROWS - 1, y[ROWS - 1]);
}
