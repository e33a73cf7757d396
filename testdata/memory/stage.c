// RUN: bash %S/Inputs/decide.sh %S/../kernels/core/sbox.c kernel stage | FileCheck %s
// CHECK: memory:stage(global=1)
// CHECK: check passed

// RUN: not bash %S/Inputs/decide.sh %s find stage | FileCheck %s --check-prefix=ADDRESS
// ADDRESS: uses the global's address, not its contents
#include "../kernels/harness.h"

static const int primes[] = {2, 3, 5, 7, 11, 13};

KERNEL void find(int n, const int **restrict found, int *restrict values) {
  for (int i = 0; i < n; i++) found[i] = &primes[i], values[i] = primes[i];
}

int main(void) {
  const int *found[6];
  int values[6];
  find(opaque(6), found, values);
  return found[2] != &primes[2];
}
