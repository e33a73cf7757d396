// Prints each function's worst norm-wise errors over a seeded sample of the given size:
//     name width  moderate: weft mlir  whole range: weft mlir
#include "functions.h"

static unsigned long long state;
static unsigned long long draw(void) { return (state = state * 6364136223846793005u + 1442695040888963407u) >> 11; }
static int between(int low, int high) { return low + draw() % (high - low); }

static Real real(const Format *format, int exponent) {
  Real x = fminl(ldexpl(1 + ldexpl(draw(), -53), exponent), format->max);
  return rounded(format, draw() >> 52 ? x : -x);
}

static Number moderate(const Format *format, int top) {
  Real re = real(format, between(-4, top));
  return NUMBER(re, real(format, between(-4, top)));
}

// In equal shares: any two exponents, two that are close, and the span in which exp overflows.
static Number any(const Format *format) {
  int low = 3 - format->max_exponent - format->digits, exponent = between(low, format->max_exponent);
  int share = between(0, 3);
  if (share == 2) return moderate(format, 11);
  Real re = real(format, exponent);
  return NUMBER(re, real(format, share ? exponent + between(-3, 4) : between(low, format->max_exponent)));
}

int main(int argc, char **argv) {
  for (const Function *f = functions; f->name; f++)
    for (const Format *format = formats; format < formats + 2; format++) {
      printf("%s %d", f->name, format->width);
      for (int is_whole = 0; is_whole < 2; is_whole++) {
        Real worst[2] = {0, f->f32[MLIR] ? 0 : NAN};
        state = 1;
        for (int left = atoi(argv[1]); left > 0;) {
          Number z = is_whole ? any(format) : moderate(format, 4);
          // A large exponent leaves no digit of a power right, in the reference either.
          Number w = is_whole && strcmp(f->name, "pow") ? any(format) : moderate(format, 4);
          int n = between(-32, 33);
          Number exact = f->reference(z, w, n);
          if (!(fabsl(creall(exact)) <= format->max && fabsl(cimagl(exact)) <= format->max)) continue;
          for (enum Owner owner = WEFT; owner <= MLIR && f->f32[owner]; owner++)
            worst[owner] = fmaxl(worst[owner], error(format, call(f, owner, format, z, w, n), exact));
          left--;
        }
        printf(" %.3Lg %.3Lg", worst[WEFT], worst[MLIR]);
      }
      puts("");
    }
}
