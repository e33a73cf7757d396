// Each kind of decision, with trip counts from 0 to beyond twice the factor.
// REQUIRES: clang-22
// RUN: bash %S/Inputs/run.sh %s smooth 'only=unroll factor=4' | FileCheck %s -DD='unroll(loop=1,by=4)'
// RUN: bash %S/Inputs/run.sh %s product 'only=jam loop=2 factor=3' | FileCheck %s -DD='jam(loop=2,by=3)'
// RUN: bash %S/Inputs/run.sh %s rows 'only=jam factor=4' | FileCheck %s -DD='jam(loop=1,by=4)'
// RUN: bash %S/Inputs/run.sh %s extremes 'only=partial-sums factor=3' | FileCheck %s -DD='partial-sums(loop=1,by=3)'
// RUN: bash %S/Inputs/run.sh %s loose 'only=partial-sums factor=4' | FileCheck %s -DD='partial-sums(loop=1,by=4)'
// RUN: bash %S/Inputs/run.sh %s columns 'only=interchange' | FileCheck %s -DD='interchange(loop=1)'
// RUN: bash %S/Inputs/run.sh %s smooth 'only=parallelize factor=3' | FileCheck %s -DD='parallelize(loop=1,by=3)'
// RUN: bash %S/Inputs/run.sh %s extremes 'only=tile factor=4' | FileCheck %s -DD='tile(loop=1,by=4)'
// CHECK: schedule:[[D]]
// CHECK: check passed
#include "../kernels/harness.h"

KERNEL void smooth(int n, const int *restrict in, int *restrict out) {
  for (int i = 0; i < n; i++) out[i] = (in[2 * i] + in[2 * i + 2]) / in[2 * i + 1];
}

KERNEL void product(int n, const float *restrict a, const float *restrict b, float *restrict c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

KERNEL float rows(int n, const float *a) {
  float total = 0;
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int j = 0; j < n; j++) sum += a[i * n + j];
    total = total / 2 + sum;
  }
  return total;
}

KERNEL int extremes(int n, const int *a) {
  int least = 5000, odd = 0;
  for (int i = 0; i < n; i++) {
    if (a[i] < least) least = a[i];
    if (a[i] & 1) odd -= a[i];
  }
  return least * 1000 + odd;
}

// Its sums are exact in any order, and -0.0 must survive.
KERNEL float loose(int n, const float *a) {
#pragma clang fp reassociate(on)
  float sum = a[0];
  for (int i = 1; i <= n; i++) sum += a[i];
  return sum;
}

KERNEL int columns(int n, const int *restrict in, int *restrict out) {
  int sum = 0;
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) sum += out[i * n + j] = in[i * n + j] + i;
  return sum;
}

int main(void) {
  static int in[100], out[100];
  static float a[100], b[100], c[100], whole[11];
  FILL(in, next() % 1000 + 1);
  FILL(a, next_float());
  FILL(b, next_float());
  FILL(whole, i < 4 ? -0.0f : (float)(next() % 100));
  for (int size = 0; size < 10; size++) {
    int n = opaque(size);
    smooth(n, in, out);
    product(n, a, b, c);
    SHOW(out), SHOW(c);
    printf("%a %d %a %d\n", rows(n, a), extremes(n, in), loose(n, whole), columns(n, in, out));
  }
}
