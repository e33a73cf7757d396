// Two loops that can be entered in the middle: one by goto, and Duff's device.
#include "../harness.h"

KERNEL unsigned kernel(int n, const unsigned *in, unsigned *restrict out) {
  unsigned x = in[0];
  int i = 0;
  if (x & 1) goto odd;
even:
  x = x * 3 + in[i];
  if (++i >= n) goto copy;
odd:
  x ^= x >> 3;
  if (++i < n) goto even;
copy:
  if (n == 0) return x;
  int rounds = (n + 2) / 3;
  switch (n % 3) {
  case 0: do { *out++ = *in++ + x;
  case 2:      *out++ = *in++ ^ x;
  case 1:      *out++ = *in++ - x;
          } while (--rounds > 0);
  }
  return x;
}

int main(void) {
  static unsigned in[64], out[64];
  for (int most = 58; most < 64; most++) {
    FILL(in, next());
    EACH_SIZE(most) printf("%08x ", kernel(n, in, out)), SHOW(out);
  }
}
