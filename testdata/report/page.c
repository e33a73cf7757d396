// The report, as a reader sees it in a browser. Each page must also pass the checks in probe.js:
// the views are linked, nothing overlaps, and no script fails or asks for the network.
// REQUIRES: chromium
// RUN: weftc run %s --kernel sum --kernel scale --kernel unused --shape split --search off --report run.html 2> log
// RUN: weftc compile %s --kernel sum --shape split --search off -o out
// RUN: weftc explore %s --kernel scale --shape split --fabric small -o found
// RUN: weftc run %s --kernel rows --shape split --report copies.html \
// RUN:   -p 'raise,ownership{kernel=rows},execution-shape{shape=split},schedule{only=unroll loop=1 factor=3 drop-parent},special-math'
// RUN: weftc run %s --kernel sum --shape fused --fabric small --on source --report refused.html
// RUN: bash %S/Inputs/browse.sh run.html out/report.html@420 found/1/report.html copies.html refused.html > seen
// RUN: FileCheck %s < seen

// The page and the terminal give the same bottleneck and the same totals.
// RUN: grep -qF "$(sed -n 's/^weftc: sum: the loop/headline: The loop/p' log)." seen
// RUN: sed -nE 's/^weftc: sum: ([0-9]+) actors.* ([0-9]+) cycles, ([0-9]+) firings.*/totals: cycles=\2 launches=2 firings=\3 actors=\1\nfirings of all lines: \3/p' log > totals
// RUN: test $(grep -cxFf totals seen) = 2

// Watching a run changes nothing in it, and the same run gives the same page.
// RUN: weftc run %s --kernel sum --kernel scale --kernel unused --shape split --search off 2>&1 | cmp - log
// RUN: weftc run %s --kernel sum --kernel scale --kernel unused --shape split --search off -j 1 -q --report again.html
// RUN: cmp run.html again.html
#define KERNEL __attribute__((noinline))

// CHECK-LABEL: page: run.html
// CHECK: first: sum
// CHECK: graph: sum
// CHECK-NEXT: basis: Measured over 2 launches
// CHECK-NEXT: headline: The loop at page.c:[[#LOOP:@LINE+9]] takes 4 cycles an iteration
// CHECK: loop: page.c:[[#LOOP]] | 99% | 4 | 600 | 300 | recurrence Each waits for the one before
// CHECK-NEXT: critical: addf carry; 2 edges, 2 routes
// CHECK: line [[#LOOP-2]]: {{.*}}float sum({{.*}} | ownership:function | execution-shape:split
// CHECK: line [[#LOOP]]: {{.*}} | 4 cycles an iteration · recurrence
// CHECK-NEXT: line [[#LOOP+1]]: 1,800 | total += x[i] * x[i];
// CHECK: fabric: 64 tiles, 224 links; colours: Use Stalls Role
KERNEL float sum(int n, const float *x) {
  float total = 0;
  for (int i = 0; i < n; i++)
    total += x[i] * x[i];
  return total;
}

// CHECK: graph: scale
// CHECK: loop: {{.*}} | 1 | 300 | 300 | full rate
KERNEL void scale(int n, const int *restrict from, int *restrict to) {
  for (int i = 0; i < n; i++) to[i] = from[i] + 3;
}

// CHECK: graph: unused
// CHECK-NEXT: basis: Estimated {{.*}} the run never launched this graph
KERNEL void unused(int n, int *x) {
  for (int i = 0; i < n; i++) x[i]++;
}

// CHECK-LABEL: page: out/report.html
// CHECK: basis: Estimated for one launch
// CHECK: line [[#LOOP+1]]: ≈768 |
// CHECK: colours: Use Role

// CHECK-LABEL: page: found/1/report.html
// CHECK: fabric: 16 tiles
// CHECK: candidates: [[#]] listed, [[#]] plotted
// CHECK-NEXT: candidate (own): 1 | schedule:
// CHECK: candidate: {{.*}} | no further decision | {{.*}} | ranked out

// Copies of a loop run side by side, and have one row.
// CHECK-LABEL: page: copies.html
// CHECK: headline: The loop at page.c:[[@LINE+7]], one of 3 copies, takes 4 cycles an iteration
// CHECK: loop: page.c:[[@LINE+4]] | {{.*}} | 3 | 2 | 2 | inner loop
// CHECK-NEXT: loop: page.c:[[@LINE+5]]one of 3 copies | 9{{[0-9]}}% | 4 | 1 | 100 | 50 | recurrence
// CHECK-NEXT: critical:
KERNEL void rows(int m, int n, const float *x, float *restrict y) {
  for (int i = 0; i < m; i++) {
    float total = 0;
    for (int j = 0; j < n; j++) total += x[i * n + j];
    y[i] = total;
  }
}

// CHECK-LABEL: page: refused.html
// CHECK: first: Nothing runs on the Fabric.
// CHECK: remark: no other level could run this: small has no unit for math.fma

int main(void) {
  static float x[301], y[6];
  static int from[300], to[300];
  volatile int n = 300;
  scale(n, from, to);
  rows(n / 50, n / 6, x, y);
  return sum(n - 1, x) + sum(n + 1, x) + y[0] + to[0] != 3;
}
