typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long i64;
typedef unsigned long u64;
int printf(const char *, ...);

// Host code is not under test, and compiles sooner if it is left as it is.
#define HOST __attribute__((noinline, optnone))
// A scalar's size, negated for a float.
#define KIND(x) _Generic(x, _Float16: -2, float: -4, double: -8, default: (int)sizeof(x))
// Visits `count` scalars, from `x` on, that are `stride` bytes apart.
#define EACH(visit, x, stride, count) each(visit, (char *)&(x), KIND(x), stride, count)

static u64 state, digest;
static int is_extreme;

HOST static u64 next(void) {
  u64 z = state += 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  return z ^ z >> 27;
}

HOST static void fill(void *cell, int kind) {
  static const double rare[8] = {0, -0.0, __builtin_inf(), __builtin_nan(""), 1e-40, 1e-7, 65504, -3e38};
  u64 a = next(), b = next(), whole = b % 12 - 3;
  if (is_extreme && kind > 0) whole = a % 2 ? b >> a / 2 % 64 : (a / 2 % 2 << (8 * kind - 1)) + b % 5 - 2;
  double real = is_extreme && a % 16 == 0 ? rare[b % 8] : a % 4 == 1 ? (i64)whole : (i64)(b % 2001 - 1000) / 293.0;
  if (kind == -2) *(_Float16 *)cell = real;
  else if (kind == -4) *(float *)cell = real;
  else if (kind == -8) *(double *)cell = real;
  else __builtin_memcpy(cell, &whole, kind);
}

// C leaves a NaN's sign and payload open.
HOST static void absorb(void *cell, int kind) {
  u64 bits = 0;
  double real = kind == -2 ? *(_Float16 *)cell : kind == -4 ? *(float *)cell : kind == -8 ? *(double *)cell : 0;
  if (real == real) __builtin_memcpy(&bits, cell, kind < 0 ? -kind : kind);
  else bits = -1;
  digest = (digest ^ bits ^ digest >> 29) * 0x9e3779b97f4a7c15;
}

HOST static void each(void visit(void *, int), char *first, int kind, int stride, int count) {
  for (int i = 0; i < count; i++) visit(first + i * stride, kind);
}
