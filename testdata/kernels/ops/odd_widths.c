// Bit fields, bit-precise integers and booleans.
#include "../harness.h"

struct Packed { unsigned low : 5; int middle : 11; unsigned high : 9; _Bool flag; };

KERNEL int kernel(int n, struct Packed *restrict p, const uint64_t *restrict x) {
  unsigned _BitInt(13) small = 1;
  _BitInt(37) wide = -5;
  for (int i = 0; i < n; i++) {
    p[i].middle = p[i].low - p[i].high;
    p[i].flag ^= p[i].middle < -100;
    small = small * (unsigned _BitInt(13))x[i] + (unsigned _BitInt(13))1;
    wide = (wide >> 3) ^ (_BitInt(37))x[i];
  }
  return (int)small + (int)(wide / 1000);
}

int main(void) {
  static struct Packed p[200];
  static uint64_t x[200];
  FILL(x, next64());
  for (int i = 0; i < 200; i++) p[i].low = next(), p[i].high = next();
  EACH_SIZE(200) printf("%d\n", kernel(n, p, x)), SHOW(p);
}
