#include <complex.h>
#include <stdio.h>
#include <string.h>

float complex _QPpow_self(const float complex *c);

int main(void) {
  volatile float re = 1.5f, im = 2.0f;
  float complex c = __builtin_complex(re, im), got = _QPpow_self(&c), expected = cpowf(c, c);
  printf("(%.6f, %.6f)\n", crealf(got), cimagf(got));
  return memcmp(&got, &expected, sizeof got) != 0;
}
