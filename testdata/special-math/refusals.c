// RUN: not weftc compile %s --kernel several -o out 2>&1 | FileCheck %s
// RUN: not weftc compile %s --kernel plain --fabric small -o out 2>&1 | FileCheck %s --check-prefix=SMALL
#include <math.h>

void several(float x, double y, float *out) {
  // CHECK: refusals.c:[[@LINE+1]]:{{[0-9]+}}: error: `powf` (`math.powf` on f32) must be correctly rounded
  out[0] = powf(x, 3);
  // CHECK-DAG: refusals.c:[[@LINE+1]]:{{[0-9]+}}: note: no unit serves `exp` (`math.exp` on f64); compute it in f32
  out[1] = exp(y);
  // CHECK-DAG: refusals.c:[[@LINE+1]]:{{[0-9]+}}: note: no unit serves `tanf`
  out[2] = tanf(x);
  // CHECK-DAG: help: allow that with `--max-ulp 1`
}

// SMALL: refusals.c:[[@LINE+2]]:{{[0-9]+}}: error: `small` has no unit for `logf`
// SMALL: help: try `--fabric default`
float plain(float x) { return logf(x); }

// In LLVM IR, `afn` is the grant, and `nobuiltin` keeps a call a call.
// RUN: clang-22 -O1 -S -emit-llvm -fno-math-errno -fapprox-func %s -o afn.ll
// RUN: weftc run afn.ll --entry plain --arg 2 --check 2>&1 | grep -F 'special-math:2ulp]'
// RUN: clang-22 -O1 -S -emit-llvm -fno-builtin-powf %s -o kept.ll
// RUN: not weftc compile kept.ll --kernel several -o out 2>&1 | grep 'help: compile without .*-fno-builtin-NAME'
