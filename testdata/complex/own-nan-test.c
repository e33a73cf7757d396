// LLVM merges a program's own test for NaN into the branch to `__mulsc3`. What that test guards must
// still happen, and where the branch only recovers, it goes.
// RUN: clang-22 -O1 -ffp-contract=off %s -o native && ./native | FileCheck %s
// RUN: clang-22 -O2 -fno-slp-vectorize -ffp-contract=off -S -emit-llvm %s -o k.ll
// RUN: weftc run k.ll --kernel counted --kernel chosen --complex improved --search off --on dataflow | FileCheck %s
// RUN: weftc opt k.ll -p 'raise,ownership{kernel=plain},complex{range=improved}' | FileCheck %s --check-prefix=PLAIN
// RUN: clang-22 -O0 -ffp-contract=off -S -emit-llvm %s -o k0.ll
// RUN: weftc opt k0.ll -p 'raise,ownership{kernel=plain},complex{range=improved}' | FileCheck %s --check-prefix=PLAIN
#include <complex.h>
#include <math.h>
#include <stdio.h>

static inline int is_lost(float complex x, float complex y) {
  float a = crealf(x), b = cimagf(x), c = crealf(y), d = cimagf(y);
  return isnan(a * c - b * d) && isnan(a * d + b * c);
}

__attribute__((noinline)) int counted(float complex *x, float complex *y, float complex *z) {
  if (!is_lost(*x, *y)) return 0;
  *z = *x * *y;
  return 1;
}

__attribute__((noinline)) float chosen(float complex *x, float complex *y) {
  return is_lost(*x, *y) ? crealf(*x * *y) : 2;
}

// PLAIN-LABEL: @plain
// PLAIN-NOT: arith.cmpf
// PLAIN: llvm.return
void plain(float complex *x, float complex *y, float complex *z) { *z = *x * *y; }

int main(void) {
  float complex x = NAN, y = 1 + I, z = 0;
  int count = counted(&x, &y, &z);
  // CHECK: 1 1 1
  printf("%d %d %d\n", count, isnan(crealf(z)) != 0, isnan(chosen(&x, &y)) != 0);
}
