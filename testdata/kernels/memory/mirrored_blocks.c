// Copies each block aside and writes it out backwards; the copy can be double-buffered.
#include "../harness.h"

enum { BLOCKS = 10, SIZE = 48 };

KERNEL void kernel(int n, const int *restrict in, int *restrict out) {
  int block[SIZE];
  for (int t = 0; t < n; t++) {
    for (int i = 0; i < SIZE; i++) block[i] = in[t * SIZE + i];
    for (int i = 0; i < SIZE; i++) out[t * SIZE + i] = block[SIZE - 1 - i] ^ t;
  }
}

int main(void) {
  static int in[BLOCKS * SIZE], out[BLOCKS * SIZE];
  FILL(in, next());
  EACH_SIZE(BLOCKS) {
    kernel(n, in, out);
    SHOW(out);
  }
}
