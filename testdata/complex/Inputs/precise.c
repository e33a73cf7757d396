// Compares the functions of precise.mlir with C's. REAL is the type of a part, and LETTER is the one
// that Flang's runtime has for it.
#include <float.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <tgmath.h>

typedef REAL _Complex Z;
#define JOIN(a, b, c) a##b##c
#define RUNTIME(letter, name) JOIN(_FortranA, letter, name)
#define BY_WIDTH(single, wide) (sizeof(REAL) == 4 ? (single) : (wide))

Z weft_conj(Z), weft_sqrt(Z), weft_exp(Z), weft_log(Z), weft_sin(Z), weft_cos(Z), weft_tan(Z),
    weft_tanh(Z), weft_neg(Z), weft_add(Z, Z), weft_sub(Z, Z), weft_mul(Z, Z), weft_div(Z, Z),
    weft_pow(Z, Z), weft_powi(Z, int32_t), weft_powk(Z, int64_t),
    weft_crowded(REAL, Z, Z, Z, Z, REAL, Z, Z, Z, Z), RUNTIME(LETTER, powi)(Z, int32_t),
    RUNTIME(LETTER, powk)(Z, int64_t);
REAL weft_abs(Z), weft_angle(Z);

Z weigh(REAL x, Z a, Z b, Z c, Z d, REAL y, Z e, Z f, Z g, Z h) {
  return x + 2 * a + 3 * b + 5 * c + 7 * d + 11 * y + 13 * e + 17 * f + 19 * g + 23 * h;
}

static long compared, wrong;

// Which NaN an addition passes on is the code generator's choice.
static int is_same(REAL a, REAL b) { return !memcmp(&a, &b, sizeof a) || (a != a && b != b); }

static void compare(const char *name, Z a, Z got, Z expected) {
  compared++;
  if (is_same(creal(got), creal(expected)) && is_same(cimag(got), cimag(expected))) return;
  if (wrong++ < 10)
    fprintf(stderr, "%s(%a, %a) is (%a, %a), not (%a, %a)\n", name, creal(a), cimag(a), creal(got),
            cimag(got), creal(expected), cimag(expected));
}

#define UNARY(name) compare(#name, a, weft_##name(a), name(a))

static void check(Z a, Z b, int64_t n) {
  UNARY(conj), UNARY(sqrt), UNARY(exp), UNARY(log), UNARY(sin), UNARY(cos), UNARY(tan), UNARY(tanh);
  compare("neg", a, weft_neg(a), -a);
  compare("abs", a, weft_abs(a), fabs(a));
  compare("angle", a, weft_angle(a), carg(a));
  compare("add", a, weft_add(a, b), a + b);
  compare("sub", a, weft_sub(a, b), a - b);
  compare("mul", a, weft_mul(a, b), a * b);
  compare("div", a, weft_div(a, b), a / b);
  compare("pow", a, weft_pow(a, b), pow(a, b));
  compare("powi", a, weft_powi(a, n), RUNTIME(LETTER, powi)(a, n));
  compare("powk", a, weft_powk(a, n), RUNTIME(LETTER, powk)(a, n));
}

static uint64_t next(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005 + 1442695040888963407;
  return state >> 11;
}

static Z make(REAL real, REAL imaginary) { return __builtin_complex(real, imaginary); }

// Both parts have binary exponents of at most `reach`.
static Z sample(int reach) {
  REAL parts[2];
  for (int i = 0; i < 2; i++) {
    double fraction = next() * 0x1p-52 - 1;
    parts[i] = ldexp(fraction, (int)(next() % (2 * reach + 1)) - reach);
  }
  return make(parts[0], parts[1]);
}

int main(void) {
  const REAL special[] = {0.0, -0.0, 1, -1, -4, 0.5, INFINITY, -INFINITY, NAN,
                          BY_WIDTH(FLT_MAX, DBL_MAX), BY_WIDTH(FLT_TRUE_MIN, DBL_TRUE_MIN)};
  const int64_t powers[] = {0, 1, -1, 2, 3, -7, 12, INT32_MIN, INT32_MAX, INT64_MIN, INT64_MAX, 64, -100};
  const int count = sizeof special / sizeof *special;
  for (int i = 0; i < count * count; i++)
    for (int j = 0; j < count * count; j++)
      check(make(special[i / count], special[i % count]), make(special[j / count], special[j % count]),
            powers[j % (sizeof powers / sizeof *powers)]);
  for (int i = 0; i < 6000; i++) {
    int reach = i % 2 ? 3 : BY_WIDTH(FLT_MAX_EXP, DBL_MAX_EXP);
    Z a = sample(reach), b = sample(reach);
    check(a, b, (int)(next() % 81) - 40);
  }
  Z z[8];
  for (int i = 0; i < 8; i++) z[i] = sample(2);
  Z inner = weigh(3, z[0], z[1], z[2], z[3], 5, z[4], z[5], z[6], z[7]);
  compare("crowded", 0, weft_crowded(3, z[0], z[1], z[2], z[3], 5, z[4], z[5], z[6], z[7]),
          weigh(5, z[7], z[6], z[5], z[4], 3, z[3], z[2], z[1], inner));
  printf("%ld of %ld results differ\n", wrong, compared);
  return wrong != 0;
}
