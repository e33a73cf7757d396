// A local matrix whose size follows from the arguments.
#include "../harness.h"

KERNEL int kernel(int rows, int columns, const uint8_t *restrict cost) {
  int best[rows + 1][columns + 1];
  for (int j = 0; j <= columns; j++) best[0][j] = j;
  for (int i = 1; i <= rows; i++) {
    best[i][0] = i;
    for (int j = 1; j <= columns; j++) {
      int above = best[i - 1][j], left = best[i][j - 1];
      best[i][j] = (above < left ? above : left) + cost[(i - 1) * columns + j - 1];
    }
  }
  return best[rows][columns];
}

int main(void) {
  static uint8_t cost[20 * 13];
  FILL(cost, next());
  EACH_SIZE(20) printf("%d\n", kernel(n, opaque(13), cost));
}
