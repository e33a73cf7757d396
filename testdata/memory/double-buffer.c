// RUN: bash %S/Inputs/gains.sh 80 %s blocks double-buffer
// RUN: for kernel in ragged looked_up; do \
// RUN:   bash %S/Inputs/decide.sh %s $kernel double-buffer | FileCheck %s || exit 1; done
// CHECK: memory:double-buffer(loop=1,buffer=1)
// CHECK: check passed

// RUN: not bash %S/Inputs/decide.sh %s stale double-buffer | FileCheck %s --check-prefix=STALE
// STALE: may read what the same iteration did not fill
#include <string.h>

#include "../kernels/harness.h"

enum { BLOCKS = 12, SIZE = 32 };

KERNEL void blocks(int n, const int *restrict x, int *restrict y) {
  for (int t = 0; t < n; t++) {
    int block[SIZE];
    memcpy(block, x + t * SIZE, sizeof block);
    for (int i = 0; i < SIZE; i++) y[t * SIZE + i] = block[SIZE - 1 - i] + i;
  }
}

KERNEL void ragged(int n, int m, const int *restrict x, int *restrict y) {
  int block[m];
  for (int t = 1; t < n; t += 3) {
    for (int i = 0; i < m; i++) block[i] = x[t * m + i];
    for (int i = 0; i < m; i++) y[t * m + i] = block[m - 1 - i] - block[i];
  }
}

KERNEL void looked_up(int n, const int *restrict x, int *restrict y) {
  int block[SIZE];
  for (int t = 0; t < n; t++) {
    for (int i = 0; i < SIZE; i++) block[i] = x[t * SIZE + i];
    for (int i = 0; i < SIZE; i++) y[t * SIZE + i] = block[x[i]];
  }
}

KERNEL void stale(int n, int m, const int *restrict x, int *restrict y) {
  int block[SIZE] = {0};
  for (int t = 0; t < n; t++) {
    for (int i = 0; i < m - t; i++) block[i] = x[t * SIZE + i];
    for (int i = 0; i < m; i++) y[t * SIZE + i] = block[i];
  }
}

int main(void) {
  static int x[BLOCKS * SIZE], y[BLOCKS * SIZE];
  FILL(x, next() % SIZE);
  EACH_SIZE(BLOCKS) {
    blocks(n, x, y);
    ragged(n, opaque(7), x, y);
    looked_up(n, x, y);
    stale(n, opaque(SIZE), x, y);
    SHOW(y);
  }
}
