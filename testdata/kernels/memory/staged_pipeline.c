// Three stages that pass whole arrays to one another; each temporary can be a channel.
#include "../harness.h"

enum { N = 400 };

KERNEL int kernel(int n, const short *restrict samples, int *restrict levels) {
  int scaled[N], clipped[N], total = 0;
  for (int i = 0; i < n; i++) scaled[i] = samples[i] * 3 + i;
  for (int i = 0; i < n; i++) total += clipped[i] = scaled[i] < 0 ? 0 : scaled[i];
  for (int i = 0; i < n; i++) levels[i] = clipped[i] >> 4;
  return total;
}

int main(void) {
  static short samples[N];
  static int levels[N];
  FILL(samples, next());
  EACH_SIZE(N) {
    printf("%d\n", kernel(n, samples, levels));
    SHOW(levels);
  }
}
