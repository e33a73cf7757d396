// RUN: cp %s p.c && weftc compile p.c --kernel scale -o first 2>&1 | FileCheck %s
// CHECK: memory:overlap-test schedule:
// CHECK: chose among {{[0-9]+}} candidates

// RUN: weftc compile p.c --replay first/manifest.json -o again 2>&1 | FileCheck %s --check-prefix=AGAIN
// RUN: diff -r --exclude manifest.json --exclude report.html first again && test -s again/fallback/config.bin
// AGAIN: memory:overlap-test schedule:
// AGAIN-NOT: chose among

// With no search the ordered graph is the only one, and its old files go.
// RUN: weftc compile p.c --kernel scale --search off -o again && test ! -e again/fallback

// RUN: not weftc compile p.c -DBIAS=2 --replay first -o out 2>&1 | FileCheck %s --check-prefix=CHANGED
// CHANGED: error: the program is not the one that the manifest was made from
// RUN: not weftc compile p.c --replay first --fabric large -o out 2>&1 | FileCheck %s --check-prefix=FABRIC
// FABRIC: error: the manifest is for another Fabric, `default`
// RUN: not weftc compile p.c --replay first --kernel other -o out 2>&1 | FileCheck %s --check-prefix=KERNEL
// KERNEL: error: --kernel and the pipeline name different kernels

// RUN: sed 's/"memory:overlap-test"/"memory:magic"/' first/manifest.json > unknown.json
// RUN: not weftc compile p.c --replay unknown.json -o out 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: {{.*}} gives no candidate with the decisions {{.*}}memory:magic
// RUN: sed 's/"format": 1/"format": 2/' first/manifest.json > later.json
// RUN: not weftc compile p.c --replay later.json -o out 2>&1 | FileCheck %s --check-prefix=LATER
// LATER: error: cannot read the manifest `later.json`: it has format 2
// RUN: head -c 200 first/manifest.json > short.json
// RUN: not weftc compile p.c --replay short.json -o out 2>&1 | FileCheck %s --check-prefix=SHORT
// SHORT: error: cannot read the manifest `short.json`: {{.*}} at line
// RUN: test ! -e out

#ifndef BIAS
#define BIAS 1
#endif

void scale(int n, float gain, const float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] = gain * x[i] + BIAS;
}
