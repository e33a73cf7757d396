// `--complex` is a decision of each kernel that has something to expand.
#include <complex.h>
#include <stdio.h>

// RUN: not weftc compile %s --kernel quotient -o out 2>&1 | FileCheck %s --check-prefix=PRECISE
// PRECISE: decision.c:[[# @LINE + 3]]:{{.*}} it calls `__divsc3`, which `--complex precise` keeps
// PRECISE-NOT: it also
// PRECISE: help: `--complex improved` expands it
float complex quotient(float complex a, float complex b) { return a / b; }

// The test for NaN and its call are gone.
// RUN: weftc compile %s --kernel product --complex improved --search off -o out
// RUN: sed -n '/spatial_region/,/spatial_yield/p' out/selected.mlir | FileCheck %s --check-prefix=PRODUCT \
// RUN:   --implicit-check-not=cmpf --implicit-check-not=scf.if --implicit-check-not=mulf --implicit-check-not=call
// PRODUCT-COUNT-4: arith.mulf
double complex product(double complex a, double complex b) { return a * conj(b); }

float complex sum(float complex a, float complex b) { return a + b; }

// The textbook quotient overflows in the kernel, and host code keeps the library's.
// RUN: weftc run %s --kernel quotient --kernel sum --complex basic --check 2>&1 | FileCheck %s --check-prefixes=BASIC,LIST
// RUN: weftc run %s --kernel quotient --complex basic --on source | FileCheck %s --check-prefix=BASIC
// RUN: weftc run %s --kernel quotient --on source | FileCheck %s --check-prefix=RIGHT
// BASIC: kernel {{-?}}nan host 1
// LIST: quotient: {{.*}} [ownership:function complex:basic]
// LIST: sum: {{.*}} [ownership:function]
// RIGHT: kernel 1 host 1

// RUN: weftc compile %s --kernel quotient --complex improved --search off -o out
// RUN: weftc run %s --replay out | FileCheck %s --check-prefix=RIGHT
// RUN: not weftc run %s --replay out --complex basic 2>&1 | FileCheck %s --check-prefix=OTHER
// OTHER: the pipeline does not treat complex numbers as --complex does
int main(void) {
  volatile float complex large = __builtin_complex(1e30f, 1e30f);
  printf("kernel %g host %g\n", crealf(quotient(large, sum(large, 0))), crealf(large / large));
}
