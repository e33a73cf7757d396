// The functions that expansions.sh defines, each with a reference in glibc's long double.
#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef long double Real;
typedef long double complex Number;
#define NUMBER(re, im) __builtin_complex((Real)(re), (Real)(im))

// MLIR calls these, which glibc may lack.
float rsqrtf(float x) { return 1 / sqrtl(x); }
double rsqrt(double x) { return 1 / sqrtl(x); }

static Number exact_expm1(Number z) {
  Real x = creall(z), y = cimagl(z), half = sinl(y / 2);
  return NUMBER(expm1l(x) * cosl(y) - 2 * half * half, expl(x) * sinl(y));
}

static Number exact_log1p(Number z) {
  Real x = creall(z), y = cimagl(z);
  return cabsl(z) < 0.5 ? NUMBER(log1pl(2 * x + x * x + y * y) / 2, atan2l(y, 1 + x)) : clogl(1 + z);
}

static Number exact_atan2(Number y, Number x) {
  Number rough = -I * clogl((x + I * y) / csqrtl(x * x + y * y)), principal = catanl(y / x);
  return fabsl(creall(rough - principal)) < 1 ? principal : principal - copysignl(acosl(-1), creall(principal));
}

static Number exact_powi(Number z, int n) {
  Number power = 1;
  for (int i = 0; i < abs(n); i++) power *= z;
  return n < 0 ? 1 / power : power;
}

#define FUNCTIONS(X) \
  X(mul, z * w) X(div, z / w) X(abs, cabsl(z)) X(angle, cargl(z)) X(sign, z / cabsl(z)) \
  X(sqrt, csqrtl(z)) X(rsqrt, 1 / csqrtl(z)) X(exp, cexpl(z)) X(expm1, exact_expm1(z)) \
  X(log, clogl(z)) X(log1p, exact_log1p(z)) X(pow, cpowl(z, w)) X(powi, exact_powi(z, n)) \
  X(sin, csinl(z)) X(cos, ccosl(z)) X(tan, ctanl(z)) X(tanh, ctanhl(z)) X(atan2, exact_atan2(z, w)) \
  X(sinh, csinhl(z)) X(cosh, ccoshl(z)) X(asin, casinl(z)) X(acos, cacosl(z)) X(atan, catanl(z)) \
  X(asinh, casinhl(z)) X(acosh, cacoshl(z)) X(atanh, catanhl(z))

typedef void Single(float, float, float, float, int, float *);
typedef void Double(double, double, double, double, int, double *);

#define DECLARE(name, reference) \
  Single weft_##name##_f32, mlir_##name##_f32 __attribute__((weak)); \
  Double weft_##name##_f64, mlir_##name##_f64 __attribute__((weak)); \
  static Number reference_##name(Number z, Number w, int n) { return reference; }
FUNCTIONS(DECLARE)

enum Owner { WEFT, MLIR };

typedef struct {
  const char *name;
  Number (*reference)(Number, Number, int);
  Single *f32[2]; // by owner; null where MLIR has no such op
  Double *f64[2];
} Function;

#define LIST(name, reference) \
  {#name, reference_##name, {weft_##name##_f32, mlir_##name##_f32}, {weft_##name##_f64, mlir_##name##_f64}},
static const Function functions[] = {FUNCTIONS(LIST) {0}};

typedef struct {
  int width, digits, max_exponent;
  Real max, min, least;
} Format;

static const Format formats[] = {{32, 24, 128, FLT_MAX, FLT_MIN, FLT_TRUE_MIN},
                                 {64, 53, 1024, DBL_MAX, DBL_MIN, DBL_TRUE_MIN}};

static Real rounded(const Format *format, Real x) { return format->width == 32 ? (float)x : (double)x; }

static Number call(const Function *f, enum Owner owner, const Format *format, Number z, Number w, int n) {
  float single[2];
  double wide[2];
  if (format->width == 32) {
    f->f32[owner](creall(z), cimagl(z), creall(w), cimagl(w), n, single);
    return NUMBER(single[0], single[1]);
  }
  f->f64[owner](creall(z), cimagl(z), creall(w), cimagl(w), n, wide);
  return NUMBER(wide[0], wide[1]);
}

// In units of 2^-digits of the exact modulus, or of the least normal number if that is more.
static Real error(const Format *format, Number got, Number exact) {
  Real units = ldexpl(cabsl(got - exact) / fmaxl(cabsl(exact), format->min), format->digits);
  return isnan(units) ? INFINITY : units;
}
