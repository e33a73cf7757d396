// The Fabric sets no `errno`, so a program that reads it keeps such calls on the host.
// RUN: weftc run %s --search off 2>&1 < /dev/null | FileCheck %s
#include <errno.h>
#include <math.h>
#include <stdio.h>

float roots[300];

int main(int argc, char **argv) {
  errno = 0;
  for (int i = 0; i < 300; i++) roots[i] = sqrtf(i - argc);
  // CHECK: EDOM 1
  printf("EDOM %d\n", errno == EDOM);
}
// CHECK: it calls `sqrtf`, and the program reads `errno`
