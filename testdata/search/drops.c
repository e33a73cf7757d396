// Each candidate that a search leaves behind keeps its reason, and the unsearched one goes on.
// RUN: clang-22 -O1 -gline-tables-only -fno-unroll-loops -S -emit-llvm %s -o %t.ll
// RUN: weftc opt %t.ll --fabric small -p 'raise,ownership{kernel=wide},search' 2> %t.err \
// RUN:   | FileCheck %s --check-prefix=KEPT
// RUN: FileCheck %s --check-prefix=DROPS < %t.err
// KEPT: [ownership:function]
// KEPT: [ownership:function, schedule:unroll(loop=1,by={{[0-9]+}})]
// DROPS-DAG: schedule:unroll(loop=1,by={{[0-9]+}}){{.*}}does not fit{{.*}} units
// DROPS-DAG: schedule:tile(loop=1,by=2){{.*}}ranked out{{.*}}its bound is {{.*}} unsearched

// The first of a family loses, so no other is made.
// RUN: not grep 'tile(loop=1,by=4)' %t.err

// Nothing speeds up a chain of dependent loads, so no decision is taken.
// RUN: weftc compile %t.ll -o chase -p 'raise,ownership{kernel=chase},search,special-math' \
// RUN:   --stats %t.json -q
// RUN: FileCheck %s --check-prefix=PLAIN --implicit-check-not=schedule: < %t.json
// PLAIN: ownership:function
// REQUIRES: clang-22

void wide(int n, const float *restrict x, float *restrict y) {
  for (int i = 0; i < n; i++) y[i] = (x[i] + 1.0f) * 3.0f / 4.0f;
}

int chase(int n, int at, const int *next) {
  for (int i = 0; i < n; i++) at = next[at];
  return at;
}
