// In-place butterflies with conjugated twiddles; stresses exact float complex +, -, * and conj.
// FLAGS: --complex improved
#include <complex.h>
#include <stdint.h>
#include <stdio.h>

enum { N = 800 };

__attribute__((noinline))
void kernel(int n, const float complex *restrict twiddle, float complex *restrict top,
            float complex *restrict bottom) {
  for (int i = 0; i < n; i++) {
    float complex a = top[i], b = bottom[i] * conjf(twiddle[i]);
    top[i] = a + b;
    bottom[i] = a - b;
  }
}

static uint32_t seed = 233;
static uint32_t next(void) { return (seed = seed * 1664525u + 1013904223u) >> 8; }
static float next_float(void) { return (float)((int)(next() % 2001) - 1000) / 997.0f; }

static float complex next_complex(float scale) {
  float re = next_float(), im = next_float();
  return __builtin_complex(re * scale, im * scale);
}

static uint32_t fnv(const void *data, size_t bytes) {
  uint32_t h = 2166136261u;
  for (size_t i = 0; i < bytes; i++) h = (h ^ ((const uint8_t *)data)[i]) * 16777619u;
  return h;
}

int main(void) {
  static volatile int sizes[] = {0, 1, N, N - 3};
  static float complex twiddle[N], top[N], bottom[N];
  for (int i = 0; i < N; i++) {
    twiddle[i] = next_complex(1.0f);
    top[i] = next_complex(4.0f);
    bottom[i] = next_complex(4.0f);
  }
  for (int t = 0; t < 4; t++) {
    int n = sizes[t];
    kernel(n, twiddle, top, bottom);
    printf("n=%d top=%08x bottom=%08x\n", n, fnv(top, sizeof top), fnv(bottom, sizeof bottom));
  }
  return 0;
}
