// A loop of three trips is not worth a launch, and the program then runs natively.
// RUN: not weftc run %s 2>&1 < /dev/null | FileCheck %s --check-prefixes=OUT,CHECK
// RUN: weftc explore %s 2>&1 < /dev/null | FileCheck %s
#include <stdio.h>

int values[8] = {3, 5, 7};

int main(int argc, char **argv) {
  int product = 1;
  for (int i = 0; i < argc + 2; i++) product *= values[i];
  // OUT: 105
  printf("%d\n", product);
  return 3;
}
// CHECK: `main:10` is no kernel (ranked out): does not pay
// CHECK: nothing pays on the Fabric
