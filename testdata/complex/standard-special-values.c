// Annex G against glibc on a grid of special values, and cases that other lowerings get wrong.
// REQUIRES: mlir-opt-22, mlir-translate-22, clang-22
// RUN: bash %S/Inputs/expansions.sh weftc %s && ./expansions
#include "Inputs/functions.h"

static int failures;

static const Function *named(const char *name) {
  const Function *f = functions;
  while (strcmp(f->name, name)) f++;
  return f;
}

// Each part is judged on its own, so a small one cannot hide behind a large one.
static int agrees(const Format *format, Real got, Real exact, int has_sign) {
  if (isnan(exact) || isnan(got)) return isnan(exact) && isnan(got);
  if (has_sign && !signbit(got) != !signbit(exact)) return 0;
  if (isinf(rounded(format, exact))) return isinf(got);
  return exact == 0 ? got == 0 : error(format, has_sign ? got : copysignl(got, exact), exact) <= 12;
}

static void expect(int holds, const char *name, const Format *format, Number z, Number w, Number got) {
  if (holds) return;
  failures++;
  printf("%s f%d (%Lg, %Lg) (%Lg, %Lg) gives (%Lg, %Lg)\n", name, format->width, creall(z), cimagl(z),
         creall(w), cimagl(w), creall(got), cimagl(got));
}

static int is_infinite(Number z) { return isinf(creall(z)) || isinf(cimagl(z)); }
static int is_finite(Number z) { return isfinite(creall(z)) && isfinite(cimagl(z)); }

static void grid(const Format *format) {
  static const char *names[] = {"abs", "angle", "sqrt", "exp", "log", "sin", "cos", "tan", "sinh", "cosh",
                                "tanh", "asin", "acos", "atan", "asinh", "acosh", "atanh", 0};
  Real sizes[] = {0, 1, 2, INFINITY, NAN, 0.5, 0x1p-40, 100, 720, format->min, format->least, format->max};
  enum { ALL = 24, FEW = 10 };
  Real values[ALL];
  for (int i = 0; i < ALL; i++) values[i] = i % 2 ? -sizes[i / 2] : sizes[i / 2];

  for (const char **name = names; *name; name++)
    for (int i = 0; i < ALL * ALL; i++) {
      Number z = NUMBER(values[i / ALL], values[i % ALL]);
      Number got = call(named(*name), WEFT, format, z, 0, 0), exact = named(*name)->reference(z, 0, 0);
      // C leaves signs open beside a NaN, and where an infinite angle has to be given a quadrant.
      int is_open = isnan(creall(z) + cimagl(z) * 0) && !strchr("a", **name) && strcmp(*name, "sqrt");
      int has_sign = !is_open && !isnan(creall(z)) && !isnan(cimagl(z)) && !isnan(creall(exact)) &&
                     !isnan(cimagl(exact));
      if (!strcmp(*name, "tan")) has_sign &= !isinf(creall(z));
      expect(agrees(format, creall(got), creall(exact), has_sign) &&
                 agrees(format, cimagl(got), cimagl(exact), has_sign), *name, format, z, 0, got);
    }

  for (int i = 0; i < FEW * FEW * FEW * FEW; i++) {
    Number z = NUMBER(values[i % FEW], values[i / FEW % FEW]);
    Number w = NUMBER(values[i / FEW / FEW % FEW], values[i / FEW / FEW / FEW]);
    Number got = call(named("div"), WEFT, format, z, w, 0), exact = z / w;
    expect(is_infinite(exact) ? is_infinite(got)
           : is_finite(exact) ? error(format, got, exact) <= 4
                              : isnan(creall(got)) && isnan(cimagl(got)), "div", format, z, w, got);
  }
}

// The result is the reference, rounded.
static void exactly(const char *name, const Format *format, Number z, Number w, int n, Number want) {
  Number got = call(named(name), WEFT, format, z, w, n);
  expect(got == NUMBER(rounded(format, creall(want)), rounded(format, cimagl(want))), name, format, z, w, got);
}

static void nearly(const char *name, const Format *format, Number z, Number w) {
  z = NUMBER(rounded(format, creall(z)), rounded(format, cimagl(z)));
  Number got = call(named(name), WEFT, format, z, w, 0), exact = named(name)->reference(z, w, 0);
  expect(agrees(format, creall(got), creall(exact), 0) && agrees(format, cimagl(got), cimagl(exact), 0),
         name, format, z, w, got);
}

int main(void) {
  const Format *f32 = formats, *f64 = formats + 1;
  nearly("abs", f64, NUMBER(1e-300, 1e-300), 0);               // llvm/llvm-project#62011
  nearly("abs", f32, NUMBER(5.07e30f, 2.54e30f), 0);           // lfortran/lfortran#9580
  nearly("div", f32, NUMBER(4.8928683e20f, 0), 7.371898e19f);  // rust-num/num-complex#84
  nearly("div", f64, NUMBER(0x1p1023, 0x1p-1023), NUMBER(0x1p677, 0x1p-677));
  nearly("div", f64, NUMBER(0x1p-1074, 0x1p-1074), NUMBER(0x1p-1073, 0x1p-1074));
  nearly("div", f64, NUMBER(1e300, 1e-300), 2);
  // lfortran/lfortran#8888
  exactly("div", f32, NUMBER(-2 * FLT_MIN, FLT_MIN), NUMBER(-FLT_MIN, 2 * FLT_MIN), 0, NUMBER(0.8L, 0.6L));
  for (const Format *f = formats; f < formats + 2; f++) {
    grid(f);
    // llvm/llvm-project#76324
    exactly("div", f, NUMBER(f->max, -f->max), NUMBER(2, 2), 0, NUMBER(0, -f->max / 2));
    exactly("sqrt", f, NUMBER(-1, -0.0), 0, 0, NUMBER(0, -1)); // jax-ml/jax#39110
    exactly("sqrt", f, NUMBER(-4, 0), 0, 0, NUMBER(0, 2));
    nearly("log", f, NUMBER(0.6f, 0.8f), 0);
    exactly("pow", f, 0, 0, 0, 1);
    exactly("pow", f, 0, NUMBER(2, 1), 0, 0);
    exactly("powi", f, NUMBER(NAN, 1), 0, 0, 1);
    exactly("powi", f, NUMBER(0, 1), 0, -2147483647 - 1, 1);
    exactly("powi", f, NUMBER(0, 1), 0, 2147483647, NUMBER(0, -1));
    exactly("powi", f, 2, 0, -f->max_exponent - 10, ldexpl(1, -f->max_exponent - 10));
    Number huge = call(named("powi"), WEFT, f, NUMBER(3, 4), 0, 100000);
    expect(is_infinite(huge), "powi", f, NUMBER(3, 4), 0, huge);
  }
  return failures > 0;
}
