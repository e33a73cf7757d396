// Counters that fall, wrap, or meet each other.
#include "../harness.h"

KERNEL void kernel(int n, int *a) {
  for (int i = n - 1; i >= 0; i -= 3) a[i] += i;
  for (size_t i = (size_t)n - 1; i < (size_t)n; i--) a[i] ^= a[i + 1];
  for (int i = 0, j = n - 1; i < j; i++, j--) {
    int kept = a[i];
    a[i] = a[j], a[j] = kept;
  }
  for (uint8_t i = 250; i != (uint8_t)n; i += 5) a[i & 63] += 7;
  for (unsigned left = n; left--;) *a++ *= 3;
}

int main(void) {
  static int a[101];
  FILL(a, next() % 1000);
  EACH_SIZE(100) kernel(n, a), SHOW(a);
}
