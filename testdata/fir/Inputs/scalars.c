#include <complex.h>
#include <math.h>
#include <stdio.h>

#undef CMPLX
#undef CMPLXF
#define CMPLX(re, im) __builtin_complex((double)(re), (double)(im))
#define CMPLXF(re, im) __builtin_complex((float)(re), (float)(im))

double complex _QMformulasPmixed(double complex *a, float complex b, int *n, float *x, long *k);
float complex times(float complex a, float complex b);

int main(void) {
  double complex a = CMPLX(-1.25, 0.5);
  float x = 0.75f;
  long k = 5;
  for (int n = -3; n < 9; n++, k--, a *= CMPLX(0.9, 0.7)) {
    double complex r = _QMformulasPmixed(&a, CMPLXF(2, -n), &n, &x, &k);
    printf("%.15g %.15g\n%a %a\n", creal(r), cimag(r), creal(r), cimag(r));
  }
  // C would make this product infinite.
  float complex lost = times(CMPLXF(INFINITY, INFINITY), CMPLXF(1, 0));
  printf("%d %d\n", !!isnan(crealf(lost)), !!isnan(cimagf(lost)));
}
