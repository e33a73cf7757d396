// RUN: bash %S/Inputs/gains.sh 65 %s chain channel channel
// RUN: for kernel in flat_reader flat_writer rows in_place two_temporaries two_readers; do \
// RUN:   bash %S/Inputs/decide.sh %s $kernel channel | FileCheck %s || exit 1; done
// RUN: bash %S/Inputs/decide.sh %s maybe_aliased overlap-test channel | FileCheck %s
// CHECK: memory:channel(buffer=1)
// CHECK: check passed

// RUN: not bash %S/Inputs/decide.sh %s reversed channel | FileCheck %s --check-prefix=ORDER
// ORDER: not known to visit each cell once, in the writer's order
// RUN: not bash %S/Inputs/decide.sh %s normalized channel | FileCheck %s --check-prefix=RESULT
// RESULT: needs a result of the loop that writes the buffer
// RUN: not bash %S/Inputs/decide.sh %s clobbering channel | FileCheck %s --check-prefix=MEMORY
// MEMORY: must wait until the buffer's writer has finished
#include "../kernels/harness.h"

enum { N = 240 };

KERNEL void chain(int n, const int *restrict x, int *restrict y) {
  int t[N], u[N];
  for (int i = 0; i < n; i++) t[i] = x[i] * 3;
  for (int i = 0; i < n; i++) u[i] = t[i] ^ i;
  for (int i = 0; i < n; i++) y[i] = u[i] + 1;
}

KERNEL int flat_reader(int n, int m, const int *restrict x) {
  int t[N], sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) t[i * m + j] = x[i] * x[j];
  for (int k = 0; k < n * m; k++) sum += t[k] ^ k;
  return sum;
}

KERNEL void flat_writer(const int *restrict x, int *restrict y) {
  int t[N];
  for (int k = 0; k < N; k++) t[k] = x[k] + k;
  for (int i = 0; i < N / 6; i++) {
    int sum = 0;
    for (int j = 0; j < 6; j++) sum = sum * 3 % 101 + t[i * 6 + j];
    y[i] = sum;
  }
}

KERNEL void rows(int n, int m, const int *restrict x, int *restrict y) {
  int t[N];
  for (int i = 0; i < n; i++) {
    t[i] = 0;
    for (int j = 0; j < m; j++) t[i] += x[i * m + j];
  }
  for (int i = 0; i < n; i++) y[i] = t[i] * t[i];
}

KERNEL int in_place(int n, int *restrict x, int *restrict y) {
  int t[N], sum = 0;
  for (int i = 0; i < n; i++) sum += t[i] = x[i] >> 1;
  *y = sum;
  for (int i = 0; i < n; i++) x[i] = t[i] + i;
  return sum;
}

KERNEL void two_temporaries(unsigned n, const int *restrict x, int *restrict y) {
  int t[N], u[N];
  for (unsigned i = 0; i < n; i++) t[i] = x[i] + 1, u[i] = x[i] >> 2;
  for (unsigned i = 0; i < n; i++) y[i] = t[i] * u[i];
}

KERNEL int two_readers(int n, int is_wanted, const int *restrict x, int *restrict y) {
  int t[N], sum = 0;
  for (int i = 0; i < n; i++) t[i] = x[i] - i;
  for (int i = 0; i < n; i++) sum += t[i];
  if (is_wanted)
    for (int i = 0; i < n; i++) y[i] = t[i] * 5;
  return sum;
}

KERNEL void maybe_aliased(int n, const int *x, int *y) {
  int t[N];
  for (int i = 0; i < n; i++) t[i] = x[i] + 7;
  for (int i = 0; i < n; i++) y[i] = t[i] * 2;
}

KERNEL void reversed(int n, const int *restrict x, int *restrict y) {
  int t[N];
  for (int i = 0; i < n; i++) t[i] = x[i] + 1;
  for (int i = 0; i < n; i++) y[i] = t[n - 1 - i];
}

KERNEL void normalized(int n, const int *restrict x, int *restrict y) {
  int t[N], sum = 0;
  for (int i = 0; i < n; i++) sum += t[i] = x[i] + 1;
  for (int i = 0; i < n; i++) y[i] = t[i] - sum;
}

KERNEL void clobbering(int n, int *restrict x) {
  int t[N];
  for (int i = 0; i < n; i++) t[i] = x[i] + 1;
  for (int i = 0; i < n; i++) x[i + 1] = t[i];
}

int main(void) {
  static int x[N + 1], y[N];
  FILL(x, next() % 100);
  EACH_SIZE(N) {
    int few = n < 20 ? n : 20, width = opaque(12);
    chain(n, x, y);
    flat_writer(x, y);
    rows(few, width, x, y);
    rows(few, opaque(0), x, y);
    two_temporaries(n, x, y);
    printf("%d %d\n", flat_reader(few, width, x), flat_reader(few, opaque(0), x));
    printf("%d %d\n", two_readers(n, opaque(0), x, y), two_readers(n, opaque(1), x, y));
    printf("%d\n", in_place(n, x, y));
    maybe_aliased(n, x, y);
    maybe_aliased(n, x, x + 1);
    reversed(n, x, y);
    normalized(n, x, y);
    clobbering(n, x);
    SHOW(y);
  }
}
