// A local array whose address comes back through memory, and a global behind a pointer.
#include "../harness.h"

static int shared[16];

KERNEL int kernel(int n, int *maybe_shared, const uint8_t *restrict pick) {
  int local[16] = {1, 2, 3};
  int *table[3] = {local, maybe_shared, shared};
  for (int i = 0; i < n; i++) {
    table[pick[i] % 3][i / 4 & 15] += local[i / 4 & 15] ^ i;
    shared[i / 4 & 15] ^= maybe_shared[i / 3 & 15] >> 1;
  }
  return local[n & 15] + local[2];
}

int main(void) {
  static uint8_t pick[300];
  FILL(pick, next());
  EACH_SIZE(300) printf("%d\n", kernel(n, shared, pick)), SHOW(shared);
}
