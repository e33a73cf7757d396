// Each shape of sum and product that a mixed unit absorbs, with zeros of both signs and overflow.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { N = 256 };

__attribute__((noinline))
void kernel(int n, const int8_t *restrict p, const int8_t *restrict q, const _Float16 *restrict h,
            _Float16 *restrict out) {
  for (int i = 0; i < n; i++) {
    float a = p[i], b = q[i], x = h[i];
    out[4 * i] = (_Float16)(a * 37.0f - b);
    out[4 * i + 1] = (_Float16)(a - b * -91.0f);
    out[4 * i + 2] = (_Float16)(a * 0.25f + b * b);
    out[4 * i + 3] = (_Float16)(x * (float)(i & 63));
  }
}

int main(void) {
  static const uint16_t edges[] = {0, 0x8000, 0x8001, 0x7bff, 0xbc01};
  static volatile int n = N;
  static int8_t p[N], q[N];
  static _Float16 h[N], out[4 * N];
  for (int i = 0; i < N; i++) {
    p[i] = i % 3 ? (int8_t)(i * 89) : 0;
    q[i] = i % 4 ? (int8_t)(i * 53) : 0;
    uint16_t bits = i % 7 < 5 ? edges[i % 7] : (uint16_t)(i * 7919) & 0xfbff;
    memcpy(&h[i], &bits, sizeof bits);
  }
  kernel(n, p, q, h, out);
  for (int i = 0; i < 4 * N; i++) printf("%a\n", (double)out[i]);
  return 0;
}
