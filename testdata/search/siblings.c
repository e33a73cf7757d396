// The loops run at once, so unrolling either one alone saves nothing. The search unrolls both.
// RUN: weftc compile %s --kernel both -q -o out --stats %t.json
// RUN: FileCheck %s < %t.json
// CHECK-DAG: schedule:unroll(loop=1,
// CHECK-DAG: schedule:unroll(loop=2,
// REQUIRES: clang-22

void both(int n, const int *restrict x, int *restrict doubled, int *restrict negated) {
  for (int i = 0; i < n; i++) doubled[i] = 2 * x[i];
  for (int i = 0; i < n; i++) negated[i] = -x[i];
}
