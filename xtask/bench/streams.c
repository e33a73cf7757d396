// Unit-stride restrict loops of pipelined ops, with no recurrence.
#include <math.h>

#include "bench.h"

KERNEL copy(int n, const int *restrict x, int *restrict y) {
  for (int i = 0; i < n; i++) y[i] = x[i];
}

KERNEL saxpy(int n, float a, const float *restrict x, float *restrict y) {
  for (int i = 0; i < n; i++) y[i] = a * x[i] + y[i];
}

KERNEL scale_in_place(long n, double a, double *restrict x) {
  for (long i = 0; i < n; i++) x[i] *= a;
}

KERNEL triad(int n, double a, const double *restrict x, const double *restrict y,
             double *restrict z) {
  for (int i = 0; i < n; i++) z[i] = x[i] + a * y[i];
}

// x[i] is needed both at the start and at the end of a long path.
KERNEL polynomial(int n, const float *restrict x, float *restrict y) {
  for (int i = 0; i < n; i++) {
    float v = x[i];
    y[i] = ((((0.5f * v + 1.5f) * v - 2.0f) * v + 0.25f) * v - 3.0f) * v + v;
  }
}

// The address waits for the whole path too.
KERNEL uneven_in_place(int n, float a, float *restrict x) {
  for (int i = 0; i < n; i++) {
    float v = x[i], square = v * v;
    x[i] = square * square * a * square - v;
  }
}

KERNEL mix_bits(unsigned n, uint32_t *restrict x) {
  for (unsigned i = 0; i < n; i++) {
    uint32_t h = (x[i] ^ x[i] >> 16) * 0x45d9f3bu;
    h = (h ^ h >> 13) * 0x2c1b3c6du;
    x[i] = (h ^ h >> 16) + x[i] + i;
  }
}

KERNEL quantize(int n, float gain, const float *restrict x, int8_t *restrict y) {
  for (int i = 0; i < n; i++) y[i] = (int8_t)fminf(fmaxf(x[i] * gain, -128.0f), 127.0f);
}

KERNEL blend_bytes(size_t n, const uint8_t *restrict x, uint8_t *restrict y) {
  for (size_t i = 0; i < n; i++) y[i] = (x[i] * 77 + y[i] * 179) >> 8;
}

KERNEL leaky(int n, const float *restrict x, float *restrict y) {
  for (int i = 0; i < n; i++) y[i] = x[i] > 0 ? x[i] : (x[i] * 0.1f - 1.0f) * x[i];
}

KERNEL guarded_store(int n, const int *restrict x, int *restrict y) {
  for (int i = 0; i < n; i++)
    if (x[i] > 0) y[i] = x[i] * 3 + 1;
}

KERNEL stencil(int n, const float *restrict x, float *restrict y) {
  for (int i = 0; i < n; i++) y[i] = 0.25f * x[i] + 0.5f * x[i + 1] + 0.25f * x[i + 2];
}

KERNEL rotate(int n, float c, float s, float *restrict x, float *restrict y) {
  for (int i = 0; i < n; i++) {
    float u = x[i], v = y[i];
    x[i] = c * u + s * v;
    y[i] = c * v - s * u;
  }
}

KERNEL walk_pointers(const short *restrict x, const short *end, int *restrict y) {
  while (x != end) *y++ = *x++ * 5 - 2;
}

int main(int argc, char **argv) {
  int n = atoi(argv[1]);
  float a = 0.75f * argc;
  short *shorts = ARRAY(short, n);
  copy(n, ARRAY(int, n), ARRAY(int, n));
  saxpy(n, a, ARRAY(float, n), ARRAY(float, n));
  scale_in_place(n, a, ARRAY(double, n));
  triad(n, a, ARRAY(double, n), ARRAY(double, n), ARRAY(double, n));
  polynomial(n, ARRAY(float, n), ARRAY(float, n));
  uneven_in_place(n, a, ARRAY(float, n));
  mix_bits(n, ARRAY(uint32_t, n));
  quantize(n, a, ARRAY(float, n), ARRAY(int8_t, n));
  blend_bytes(n, ARRAY(uint8_t, n), ARRAY(uint8_t, n));
  leaky(n, ARRAY(float, n), ARRAY(float, n));
  guarded_store(n, ARRAY(int, n), ARRAY(int, n));
  stencil(n, ARRAY(float, n), ARRAY(float, n));
  rotate(n, a, 1 - a, ARRAY(float, n), ARRAY(float, n));
  walk_pointers(shorts, shorts + n, ARRAY(int, n));
}
