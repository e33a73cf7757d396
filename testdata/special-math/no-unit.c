// Functions of constants and a few powers run on a Fabric with no special math, and give libm's bits.
// RUN: clang-22 -O0 -fno-builtin -ffp-contract=off %s -lm -o native && ./native > expected
// RUN: weftc run %s --kernel kernel --fabric small --check | diff - expected
#include <math.h>
#include <stdio.h>

void kernel(float x, double y, double *out) {
  out[0] = powf(x, 2);
  out[1] = pow(y, -1);
  out[2] = powf(x, 0.5f);
  out[3] = powf(x, 0) * pow(y, 1);
  out[4] = y * exp(4 * atan(1.0) / log10(100.0));
}

int main(void) {
  static const double values[] = {0, -0.0, 1.5, -3, 1.1, 1e-30, INFINITY, -INFINITY};
  for (int i = 0; i < 8; i++) {
    double out[5];
    kernel(values[i], values[i], out);
    for (int j = 0; j < 5; j++) printf("%a\n", isnan(out[j]) ? NAN : out[j]);
  }
}

// A power of two has a correctly rounded unit.
// RUN: weftc run %s --entry doubling --arg 0.5 --check -q | grep -x 1.4142135
float doubling(float x) { return powf(2, x); }
