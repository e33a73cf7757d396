// Shortest paths in place, where rows and columns of one matrix feed each other.
#include "../harness.h"

KERNEL void kernel(int n, int *d) {
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        if (d[i * n + k] + d[k * n + j] < d[i * n + j]) d[i * n + j] = d[i * n + k] + d[k * n + j];
}

int main(void) {
  static int d[144];
  FILL(d, next() % 100);
  EACH_SIZE(12) kernel(n, d), SHOW(d);
}
