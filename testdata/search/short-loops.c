// A loop that provably makes few trips is costed at those, so no long-loop gain can excuse a loss.
// RUN: weftc run %s --kernel kernel --search off -q --stats off.json
// RUN: weftc run %s --kernel kernel --search full --check -q --stats full.json
// RUN: cycles() { sed -n 's/.*"cycles": \([0-9]*\).*/\1/p' $1; }; test $(cycles full.json) -le $(cycles off.json)
// RUN: weftc compile %s --kernel kernel --search off -q -o out
// RUN: FileCheck %s < out/selected.mlir
// CHECK: weft.at_most = 3 : i64
// CHECK: weft.at_most = 4 : i64
// CHECK-NOT: weft.at_most
// REQUIRES: clang-22

int rows[200][4], triangle[4][4], sums[200];

void kernel(int n, int (*restrict rows)[4], int (*restrict triangle)[4], int *restrict sums) {
  for (int i = 0; i < n; i++) {
    int sum = 0;
    for (int j = 0; j < (i & 3); j++) sum += rows[i][j];
    for (int k = 0; k < 4; k++)
      for (int j = 0; j <= k; j++) sum ^= triangle[k][j];
    sums[i] = sum;
  }
}

int main(void) { kernel(200, rows, triangle, sums); }
