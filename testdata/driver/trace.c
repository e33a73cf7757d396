// `--trace`, as another reader sees it.
// REQUIRES: python3
// RUN: weftc run %s --kernel sum --kernel fill --search off --check --trace trace.json 2> log
// RUN: python3 %S/Inputs/tracks.py trace.json > tracks && FileCheck %s < tracks

// Tracing changes no cycle, and misses none.
// RUN: weftc run %s --kernel sum --kernel fill --search off 2> plain && grep -v check log | cmp - plain
// RUN: weftc run %s --kernel sum --search off --trace trace.json 2> log
// RUN: grep -qF "$(python3 %S/Inputs/tracks.py trace.json | sed -n 's/^total://p')" log

// A launch that fails is in it.
// RUN: not weftc run %s --kernel sum --search off --max-cycles 100 --trace failed.json
// RUN: python3 %S/Inputs/tracks.py failed.json | FileCheck %s --check-prefix=FAILED
// FAILED: launches slices=1 failed launch: the kernel is still running after 100 cycles=100

// A run that does not start leaves the earlier one.
// RUN: cp trace.json earlier.json && not weftc run %s --kernel absent --trace trace.json && cmp trace.json earlier.json
// RUN: not weftc run %s --kernel sum --on dataflow --trace trace.json 2>&1 | FileCheck %s --check-prefix=LEVEL
// LEVEL: error: --trace works only with `--on fabric`
// LEVEL-NEXT: help: the level `dataflow` has no cycles
// RUN: not weftc run %s --kernel sum --search off --trace no/trace.json 2>&1 | FileCheck %s --check-prefix=PATH
// PATH: error: cannot write `no/trace.json`

// A long run goes on past the end of its trace.
// RUN: weftc run %s --kernel sum --search off -DN=100000 --trace long.json 2>&1 | FileCheck %s --check-prefix=CUT
// RUN: test $(stat -c %%s long.json) -lt $((65 << 20)) && tail -n 2 long.json | FileCheck %s --check-prefix=END && rm long.json
// CUT: weftc: the trace ends after {{[0-9]+}} cycles, at its limit of 64 MiB
// CUT: weftc: sum: {{.*}} 2 launches
// END: "name":"launch, cut short in the trace"}
// END-NEXT: ]}

// Names stay text.
// RUN: cp %s 'a"b\é.c' && weftc run 'a"b\é.c' --kernel sum --search off --trace odd.json -q
// RUN: python3 %S/Inputs/tracks.py odd.json | grep -F 'arith.addf a"b\é.c:'
#ifndef N
#define N 200
#endif

// CHECK: process fill accesses=200 conflicts=0
// CHECK-NEXT: launches slices=1
// CHECK: dataflow.store trace.c:[[@LINE+2]] (tile {{[0-7],[0-7]}}) slices=1 firing=200{{$}}
__attribute__((noinline)) void fill(int n, double *x, double value) {
  for (int i = 0; i < n; i++) x[i] = value;
}

// CHECK: process sum accesses=400 conflicts=0
// CHECK-NEXT: launches slices=2
// CHECK-DAG: dataflow.load trace.c:[[@LINE+4]] {{.*}} firing=400 output full=
// CHECK-DAG: arith.addf trace.c:[[@LINE+3]] {{.*}} slices=400 firing=400{{$}}
__attribute__((noinline)) double sum(int n, const double *x) {
  double total = 0;
  for (int i = 0; i < n; i++) total += x[i];
  return total;
}

int main(void) {
  static double x[N];
  volatile int n = N;
  fill(n, x, 1);
  return sum(n, x) + sum(n, x) != 2 * N;
}
