// Math sets errno in host code and not in a kernel, even through a helper that they share.
// RUN: weftc run %s --kernel kernel --check -q | FileCheck %s
// CHECK: kernel 1 0
// CHECK-NEXT: host 1 1
#include <errno.h>
#include <math.h>
#include <stdio.h>

__attribute__((noinline)) double root(double x) { return sqrt(x); }
double kernel(double x) { return root(x); }

int main(void) {
  volatile double negative = -1;
  errno = 0;
  int invalid = !!isnan(kernel(negative));
  printf("kernel %d %d\n", invalid, errno);
  invalid = !!isnan(root(negative));
  printf("host %d %d\n", invalid, errno == EDOM);
}
