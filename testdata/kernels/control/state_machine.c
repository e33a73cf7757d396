// A switch with fallthrough, continue and an early return, inside a loop.
#include "../harness.h"

KERNEL int kernel(int n, const uint8_t *text, int *restrict out) {
  int depth = 0, count = 0;
  for (int i = 0; i < n; i++) {
    switch (text[i]) {
    case 0: depth++; // fallthrough
    case 1: out[count++] = depth; break;
    case 2:
    case 5: if (--depth < -3) return -i; continue;
    case 3: i++; break;
    case 9: depth ^= count; break;
    default: continue;
    }
    depth += i & 1;
  }
  return count;
}

int main(void) {
  static uint8_t text[200];
  static int out[200];
  for (int round = 0; round < 4; round++) {
    FILL(text, next() % (6 + 3 * round));
    EACH_SIZE(200) printf("%d ", kernel(n, text, out)), SHOW(out);
  }
}
