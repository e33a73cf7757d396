// This call breaks the promise of `restrict`, so the graph, which trusts it, loads too early.
// RUN: weftc run %s --kernel shift --check --on candidate -q | FileCheck %s --check-prefix=IN-ORDER
// IN-ORDER: 63
// RUN: weftc run %s --kernel shift --search off --check > out 2>&1; test $? = 125 && FileCheck %s < out
#include <stdio.h>

void shift(int n, const int *restrict from, int *restrict to) {
  // CHECK: check-differs.c:[[@LINE+1]]:{{[0-9]+}}: error: `dataflow` is the first level that differs from `source`: it leaves 0x01 at address 0x{{[0-9a-f]+}}, not 0x02
  for (int i = 0; i < n; i++) to[i] = from[i] + 1;
}

int main(void) {
  static int cells[64];
  shift(63, cells, cells + 1);
  printf("%d\n", cells[63]);
}
