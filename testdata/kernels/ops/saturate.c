// Saturating and overflow-checked arithmetic, minima and absolute values.
#include "../harness.h"

KERNEL int kernel(int n, const int32_t *restrict a, const int32_t *restrict b, int32_t out[restrict][6]) {
  int overflows = 0;
  for (int i = 0; i < n; i++) {
    uint32_t x = a[i], y = b[i];
    int sum = (int16_t)x + (int16_t)y, product;
    int64_t difference = (int64_t)a[i] - b[i];
    out[i][0] = x + y < x ? UINT32_MAX : x + y;
    out[i][1] = x > y ? x - y : 0;
    out[i][2] = sum > INT16_MAX ? INT16_MAX : sum < INT16_MIN ? INT16_MIN : sum;
    out[i][3] = difference > INT32_MAX ? INT32_MAX : difference < INT32_MIN ? INT32_MIN : difference;
    out[i][4] = (sum < 0 ? -sum : sum) + (a[i] > b[i]) - (a[i] < b[i]);
    overflows += __builtin_mul_overflow(a[i], b[i], &product);
    out[i][5] = product;
  }
  return overflows;
}

int main(void) {
  static int32_t a[300], b[300], out[300][6];
  FILL(a, next_edgy());
  FILL(b, next_edgy());
  EACH_SIZE(300) printf("%d\n", kernel(n, a, b, out)), SHOW(out);
}
