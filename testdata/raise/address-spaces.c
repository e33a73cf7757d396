// A pointer into another address space counts a loop and steps through lanes like any other.
// RUN: weftc run %s --kernel kernel --check -q \
// RUN:   -p 'raise,ownership{kernel=kernel},schedule{only=unroll loop=1 factor=2 drop-parent},special-math' | FileCheck %s
// CHECK: 105 108
// REQUIRES: clang-22
#include <stdio.h>

typedef __attribute__((address_space(1))) int Far;
int from[37], to[38];

void kernel(int n, Far *restrict p, Far *restrict q) {
  for (Far *end = p + n; p != end;) *q++ = *p++ * 3;
}

int main(void) {
  for (int i = 0; i < 37; i++) from[i] = i;
  kernel(37, (Far *)from, (Far *)to);
  printf("%d %d\n", to[35], to[36]);
}
