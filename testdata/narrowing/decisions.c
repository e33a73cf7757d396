// The proof survives the overlap test and unrolling, and all lanes share one decision.
// RUN: clang-22 -O1 %s -o native && ./native > expected
// RUN: weftc run %s --kernel kernel --check 2> log | cmp - expected && FileCheck %s < log
// CHECK: memory:overlap-test {{.*}}schedule:{{.*}}) narrowing:signed-product(nth=1,unit=mixed)]

// RUN: weftc compile %s --kernel kernel -o first -q && weftc compile %s --replay first -o again -q
// RUN: cmp first/config.bin again/config.bin && not grep accept_single_rounding first/manifest.json

// A pipeline without the generator never fuses, though it searches.
// RUN: weftc compile %s -p 'raise,ownership{kernel=kernel},search,special-math' -o bare -q
// RUN: grep sfu.mixed_fma first/dataflow.mlir && not grep -r mixed_fma bare

// RUN: weftc explore %s --kernel kernel --search off | FileCheck %s --check-prefix=EXPLORE
// EXPLORE: narrowing:signed-product(nth=1,unit=mixed)
// EXPLORE: narrowing:signed-product(nth=1)

// RUN: weftc run %s --search off 2> log | cmp - expected && grep unit=mixed log
#include <stdio.h>

enum { N = 4000 };

__attribute__((noinline)) void kernel(int n, const _Float16 *h, _Float16 *out) {
  for (int i = 0; i < n; i++) out[i] = (_Float16)((float)h[i] * (float)(i & 1023));
}

int main(void) {
  static volatile int n = N - 3;
  static _Float16 h[N], out[N];
  for (int i = 0; i < N; i++) h[i] = (_Float16)(i % 41 - 30);
  kernel(n, h, out);
  for (int i = 0; i < N; i++) printf("%a\n", (double)out[i]);
}
