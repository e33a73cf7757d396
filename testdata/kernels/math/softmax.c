// Softmax of each row; stresses expf between a maximum and a normalising pass.
// ALSO-WITH: --max-ulp 4
#include <math.h>
#include <stdint.h>
#include <stdio.h>

enum { ROWS = 20, COLS = 24 };

__attribute__((noinline))
void kernel(int rows, int cols, const float x[restrict][COLS], float p[restrict][COLS]) {
  for (int r = 0; r < rows; r++) {
    float top = x[r][0], sum = 0.0f;
    for (int c = 1; c < cols; c++) top = x[r][c] > top ? x[r][c] : top;
    for (int c = 0; c < cols; c++) sum += p[r][c] = expf(x[r][c] - top);
    for (int c = 0; c < cols; c++) p[r][c] /= sum;
  }
}

static uint32_t seed = 296;
static uint32_t next(void) { return (seed = seed * 1664525u + 1013904223u) >> 8; }
static float next_float(void) { return (float)((int)(next() % 2001) - 1000) / 997.0f; }

// True unless `got` is within a relative error of 1e-5 of `want`.
static int off(double got, double want) { return !(fabs(got - want) <= 1e-5 * fabs(want)); }

int main(void) {
  static volatile int heights[] = {0, 2, ROWS, ROWS - 3}, widths[] = {COLS, 1, COLS, COLS - 5};
  static float x[ROWS][COLS], p[ROWS][COLS];
  for (int t = 0; t < 4; t++) {
    int rows = heights[t], cols = widths[t], bad = 0;
    for (int r = 0; r < ROWS; r++) {
      float centre = next_float() * 15.0f;
      for (int c = 0; c < COLS; c++) x[r][c] = (centre + next_float()) * 10.0f;
    }
    kernel(rows, cols, (const float(*)[COLS])x, p);
    for (int r = 0; r < rows; r++) {
      double sum = 0.0;
      for (int c = 0; c < cols; c++) sum += exp(x[r][c]);
      for (int c = 0; c < cols; c++) bad += off(p[r][c], exp(x[r][c]) / sum);
    }
    printf("bad=%d checked=%d\n", bad, rows * cols);
  }
  return 0;
}
