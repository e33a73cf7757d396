// A half times 1.1f is a barrier, as 2,912 of the finite ones differ when it rounds once.
// RUN: weftc run %s --kernel kernel --search off 2>&1 | FileCheck %s --check-prefix=KEPT
// KEPT: 0 differ from two roundings, 2912 from one
// KEPT: narrowing:barrier(nth=1)]

// RUN: weftc run %s --kernel kernel --search off --accept-single-rounding 'audio gain' 2>&1 | FileCheck %s
// CHECK: 2912 differ from two roundings, 0 from one
// CHECK: narrowing:single-rounding(nth=1,unit=mixed)]
// CHECK: narrowings to f16 may round once, as accepted: "audio gain"

// Any text is a reason, and a replay keeps it.
// RUN: printf 'a "b", {c=d}\\\n(e) ' > reason
// RUN: weftc compile %s --kernel kernel --search off --accept-single-rounding "$(cat reason)" -o first -q
// RUN: weftc compile %s --replay first -o again -q && cmp first/config.bin again/config.bin
// RUN: FileCheck %s --check-prefix=MANIFEST < again/manifest.json
// MANIFEST: "accept_single_rounding": "a \"b\", {c=d}\\\n(e) ",
// RUN: not weftc compile %s --replay first --accept-single-rounding other -o other 2>&1 | grep 'does not give the reason'

// With no mixed unit, the waiver stays on the narrowing.
// RUN: weftc compile %s --kernel kernel --search off --fabric small --accept-single-rounding why -o small -q
// RUN: grep 'arith.truncf.*weft.single_rounding' small/selected.mlir

// RUN: for blank in '' $' \t\n'; do weftc compile %s -o none --accept-single-rounding "$blank" 2> log; \
// RUN:   test $? = 2 && grep 'the reason is blank' log || exit 1; done
// RUN: not weftc run %s -p 'raise,ownership,narrowing{accept-single-rounding=" "},special-math' 2>&1 | grep 'must be <text>'
#include <stdio.h>
#include <string.h>

enum { N = 63488 };

__attribute__((noinline)) void kernel(int n, const _Float16 *restrict h, _Float16 *restrict out) {
  for (int i = 0; i < n; i++) out[i] = (_Float16)((float)h[i] * 1.1f);
}

int main(void) {
  static _Float16 h[N], out[N];
  for (int i = 0; i < N; i++) {
    unsigned short bits = i / 2 | i % 2 << 15;
    memcpy(&h[i], &bits, sizeof bits);
  }
  kernel(N, h, out);
  int from_two = 0, from_one = 0;
  for (int i = 0; i < N; i++) {
    volatile float rounded = (float)h[i] * 1.1f;
    volatile double exact = (double)h[i] * 1.1f;
    _Float16 twice = rounded, once = exact;
    from_two += memcmp(&out[i], &twice, sizeof twice) != 0;
    from_one += memcmp(&out[i], &once, sizeof once) != 0;
  }
  printf("%d differ from two roundings, %d from one\n", from_two, from_one);
}
