// A search gives the same bytes on any number of threads, and a replay the same image.
// RUN: weftc compile %s --kernel rows --shape split -j 1 -q -o one
// RUN: weftc compile %s --kernel rows --shape split -j 2 -q -o two
// RUN: diff -r one two
// RUN: weftc compile %s --replay one/manifest.json -q -o again --stats %t.json
// RUN: cmp one/config.bin again/config.bin

// The overlap test gains nothing by itself. It is kept, as the rows can run side by side after it.
// RUN: FileCheck %s < %t.json
// CHECK: memory:overlap-test
// CHECK: schedule:{{jam|unroll}}(loop=1,
// REQUIRES: clang-22

void rows(int m, int n, const float *a, float *sums) {
  for (int i = 0; i < m; i++) {
    float sum = 0;
    for (int j = 0; j < n; j++) sum += a[i * n + j];
    sums[i] = sum;
  }
}
