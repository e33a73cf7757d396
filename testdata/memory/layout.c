// RUN: bash %S/Inputs/decide.sh %S/../kernels/core/transpose_local.c kernel layout | FileCheck %s
// RUN: bash %S/Inputs/decide.sh %s proved layout | FileCheck %s
// RUN: bash %S/Inputs/decide.sh %s flattened layout | FileCheck %s
// CHECK: memory:layout(buffer=1,swap={{[12]}})
// CHECK: check passed

// RUN: not bash %S/Inputs/decide.sh %s wide layout | FileCheck %s --check-prefix=WIDE
// WIDE: may span elements that the swap would part
#include <string.h>

#include "../kernels/harness.h"

KERNEL void proved(const int *restrict x, int *restrict y) {
  int t[3][5][7];
  for (int k = 0; k < 3; k++)
    for (int i = 0; i < 5; i++)
      for (int j = 0; j < 7; j++) t[k][i][j] = x[k * 35 + i * 7 + j];
  for (int j = 0; j < 6; j++)
    for (int i = 0; i < 5; i++) y[j * 5 + i] = t[2][i][j + 1] - t[1][4 - i][j];
}

KERNEL void flattened(int n, const int *restrict x, int *restrict y) {
  int t[5][7];
  memcpy(t, x, sizeof t);
  for (int i = 0; i < n; i++) y[i] = t[i][x[i] % 7];
}

KERNEL void wide(int n, const long *restrict x, int *restrict y) {
  int t[5][8];
  for (int i = 0; i < 20; i++) memcpy((char *)t + 8 * i, &x[i], 8);
  for (int i = 0; i < n; i++) y[i] = t[i][i];
}

int main(void) {
  static int x[105], y[105];
  static long words[20];
  FILL(x, next() % 1000);
  proved(x, y);
  flattened(opaque(5), x, y + 40);
  wide(opaque(5), words, y + 50);
  SHOW(y);
}
