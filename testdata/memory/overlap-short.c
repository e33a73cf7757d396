// RUN: weftc run %s --kernel scale --shape split --check 2>&1 | FileCheck %s
// CHECK: 1012
// CHECK: 3 launches, 2 on the ordered graph
#include <stdio.h>

void scale(int n, const int *from, int *to) {
  for (int i = 0; i < n; i++) to[i] = 2 * from[i] + 1;
}

int main(void) {
  static int a[64];
  scale(60, a, a);     // In place.
  scale(3, a, a);      // Too short to gain.
  scale(8, a, a + 1);  // Each store feeds the next load.
  printf("%d\n", a[8] - a[1] - a[9] - a[0]);
}
