// The front end makes no rounding choice, in a kernel or in host code.
// REQUIRES: fma
// RUN: clang-22 -O1 -ffp-contract=off %s -lm -o split && clang-22 -O1 -mfma -ffp-contract=on %s -lm -o fused
// RUN: ./split > split.out && ./fused > fused.out && not cmp -s split.out fused.out
// RUN: for shape in split fused; do weftc run %s --kernel kernel --shape $shape --check -q | cmp - $shape.out || exit 1; done

// Without --shape, host code is split whatever the kernel takes.
// RUN: weftc run %s --kernel kernel -q | grep host | cmp - <(grep host split.out)

// RUN: not weftc compile %s --kernel power -o out 2>&1 | FileCheck %s --implicit-check-not=exp2
// CHECK: error: {{.*}}pow
#include <math.h>
#include <stdio.h>

static float square_plus(float a, float c) { return a * a + c; }

void kernel(float a, float c, float *out) {
  out[0] = square_plus(0x1.001p0f, -0x1.002p0f);
  out[1] = square_plus(a, c);
}

static float eight_to(float x) { return powf(8, x); }
float power(float x) { return eight_to(x); }

int main(void) {
  volatile float a = 0x1.001p0f, c = -0x1.002p0f;
  float out[2];
  kernel(a, c, out);
  printf("kernel %a %a\n", out[0], out[1]);
  printf("host %a %a %a\n", square_plus(0x1.001p0f, -0x1.002p0f), square_plus(a, c), eight_to(a * 10.3f));
}
