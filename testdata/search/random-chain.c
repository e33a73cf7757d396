// A chain depends on its seed alone, keeps the kernel's bits, and can be replayed.
// RUN: P() { echo "raise,ownership{kernel=kernel},execution-shape{shape=split},random-chain{seed=$1},special-math"; }; \
// RUN:   for seed in 1 2 3; do weftc compile %s -p "$(P $seed)" -q -o $seed || exit 1; done; \
// RUN:   weftc compile %s -p "$(P 1)" -q -o again
// RUN: diff -r 1 again && not cmp -s 1/config.bin 2/config.bin && not cmp -s 2/config.bin 3/config.bin
// RUN: weftc run %s --replay 1 --check 2>&1 | FileCheck %s
// CHECK-DAG: total 2470
// CHECK-DAG: {{schedule|memory}}:
// CHECK-DAG: check passed: source, candidate
#include <stdio.h>

void kernel(int n, const int *x, int *total) {
  for (int i = 0; i < n; i++) *total += x[i] * x[i];
}

int main(void) {
  int x[20], total = 0;
  for (int i = 0; i < 20; i++) x[i] = i;
  kernel(20, x, &total);
  printf("total %d\n", total);
}
