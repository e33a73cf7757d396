// Float sums in source order: each iteration waits for the one before.
#include "bench.h"

KERNEL sum(int n, const float *restrict x, float *restrict total) {
  float s = 0;
  for (int i = 0; i < n; i++) s += x[i];
  *total = s;
}

KERNEL sum_doubles(long n, const double *restrict x, double *restrict total) {
  for (long i = 0; i < n; i++) *total += x[i];
}

KERNEL dot(int n, const float *restrict x, const float *restrict y, float *restrict total) {
  float s = 0;
  for (int i = 0; i < n; i++) s += x[i] * y[i];
  *total = s;
}

KERNEL squared_distance(int n, const float *restrict x, const float *restrict y,
                        float *restrict total) {
  float s = 0;
  for (int i = 0; i < n; i++) s += (x[i] - y[i]) * (x[i] - y[i]);
  *total = s;
}

int main(int argc, char **argv) {
  int n = atoi(argv[1]);
  sum(n, ARRAY(float, n), ARRAY(float, 1));
  sum_doubles(n, ARRAY(double, n), ARRAY(double, 1));
  dot(n, ARRAY(float, n), ARRAY(float, n), ARRAY(float, 1));
  squared_distance(n, ARRAY(float, n), ARRAY(float, n), ARRAY(float, 1));
}
