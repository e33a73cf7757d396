// Loops that count with pointers, and one whose step is known only at run time.
#include "../harness.h"

KERNEL int kernel(short *begin, short *end, int stride, int *restrict out) {
  int sum = 0;
  for (short *p = begin; p != end; p++) sum += *p;
  for (short *p = begin; p < end; p += 3) *out++ = *p + sum;
  for (short *p = end; p > begin;) *--p ^= (short)sum++;
  for (int i = 0; i < end - begin; i += stride) sum ^= begin[i];
  return sum;
}

int main(void) {
  static short data[104];
  static int out[40];
  FILL(data, next());
  EACH_SIZE(100) printf("%d ", kernel(data, data + n, opaque(7), out)), SHOW(out), SHOW(data);
}
