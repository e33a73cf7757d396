// Eight divisions, each of which would trap without its guard.
#include "../harness.h"

KERNEL int64_t kernel(int n, int scale, const int64_t *restrict a, const int32_t *restrict b) {
  int64_t total = scale ? 1000 / scale : -1;
  for (int i = 0; i < n; i++) {
    if (b[i] > 0) total ^= a[i] / b[i];
    if (b[i] & 6) total ^= (uint64_t)a[i] % (uint32_t)(b[i] & 6);
    if ((uint8_t)b[i]) total ^= (uint16_t)a[i] / (uint8_t)b[i];
    if (scale > 0) total ^= b[i] % scale;
    if (b[i] < -1) total ^= 77777 / b[i];
    if (a[i]) total ^= UINT64_MAX / (uint64_t)a[i];
    total ^= a[i] / 1000003;
  }
  return total;
}

int main(void) {
  static int64_t a[200];
  static int32_t b[200];
  FILL(a, next_edgy());
  FILL(b, next_edgy());
  EACH_SIZE(200) printf("%lld %lld\n", (long long)kernel(n, 0, a, b), (long long)kernel(n, n, a, b));
}
