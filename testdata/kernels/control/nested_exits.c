// A search that leaves one, two or all three of its loops, each time with other live values.
#include "../harness.h"

KERNEL long kernel(int n, const int grid[][8][8], int wanted, int *restrict where) {
  long sum = 0;
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < 8; j++) {
      for (int k = 0; k < 8; k++) {
        int cell = grid[i][j][k];
        if (cell == wanted) {
          *where = i * 64 + j * 8 + k;
          return sum;
        }
        if (cell % 16 == 0) break;
        if (cell % 64 == 1) goto next_plane;
        sum += cell;
      }
      sum ^= j;
    }
    sum *= 3;
  next_plane:;
  }
  return -sum;
}

int main(void) {
  static int grid[8][8][8], where;
  for (int i = 0; i < 512; i++) grid[i / 64][i / 8 % 8][i % 8] = next() % 500;
  for (int wanted = 490; wanted < 503; wanted += 3) EACH_SIZE(8) printf("%ld ", kernel(n, grid, wanted, &where)), SHOW(where);
}
