// Recurrences over several iterations, in a loop that runs again on what it has just written.
#include "../harness.h"

KERNEL void kernel(int rounds, int n, unsigned *restrict a, unsigned *restrict ring) {
  for (int round = 0; round < rounds; round++)
    for (long i = 0; i < n; i++) {
      a[i + 4] = a[i] * 3 + round;
      ring[i & 3] = ring[i & 3] * 5 + i;
    }
}

int main(void) {
  static unsigned a[64], ring[4];
  FILL(a, next());
  for (int n = 0; n < 60; n += 1 + n / 8) kernel(3, n, a, ring), SHOW(a), SHOW(ring);
}
