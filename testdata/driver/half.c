// `_Float16` as a kernel's argument and result, in each of its operations, and in host code.
// REQUIRES: clang-15, clang-22
// RUN: clang-22 -O1 -ffp-contract=off %s -lm -o native && ./native > expected
// RUN: for clang in clang-15 clang-22; do \
// RUN:   WEFT_CLANG=$clang weftc run %s --kernel kernel --shape split --search off --check -q | cmp - expected || exit 1; done
#include <stdio.h>

__attribute__((noinline))
_Float16 kernel(int n, _Float16 bias, float weight, const _Float16 *x, _Float16 *out, int *whole) {
  _Float16 sum = bias;
  for (int i = 0; i < n; i++) {
    _Float16 product = x[i] * bias, quotient = x[i] / bias;
    _Float16 larger = product > quotient ? product : -quotient;
    out[i] = (_Float16)__builtin_sqrtf(__builtin_fabsf(larger));
    whole[i] = (int)product + (int)__builtin_floorf(quotient);
    _Float16 count = i, narrowed = (double)weight * i;
    _Float16 term = count - narrowed;
    sum += term;
  }
  return sum;
}

int main(void) {
  static volatile int n = 9;
  static volatile _Float16 bias = 1.7f;
  static volatile float weight = 0.3f;
  _Float16 x[9], out[9];
  int whole[9];
  for (int i = 0; i < n; i++) x[i] = (i - 4) * 3.3;
  printf("%a\n", (double)kernel(n, bias, weight, x, out, whole));
  for (int i = 0; i < n; i++) printf("%a %d\n", (double)out[i], whole[i]);
}
