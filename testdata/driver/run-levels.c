// Every level prints what the native program prints, and counts what it can.
// RUN: clang-22 -O1 -ffp-contract=off %s -o native && ./native > expected
// RUN: for on in source candidate dataflow fabric; do \
// RUN:   weftc run %s --kernel kernel --shape split --search off --on $on --stats $on.json -q 2> log \
// RUN:     | cmp - expected && test ! -s log || exit 1; done
// RUN: FileCheck %s --check-prefix=FABRIC < fabric.json
// RUN: FileCheck %s --check-prefix=DATAFLOW --implicit-check-not=cycles < dataflow.json
// RUN: FileCheck %s --check-prefix=SOURCE --implicit-check-not=firings < source.json
// RUN: weftc run %s --kernel kernel --shape split --check 2>&1 | FileCheck %s --check-prefix=SUMMARY

// FABRIC: "format": 1,
// FABRIC-NEXT: "on": "fabric",
// FABRIC-NEXT: "fabric": "default",
// FABRIC: "frontend":
// FABRIC-NEXT: "compile":
// FABRIC-NEXT: "simulate":
// FABRIC: "name": "kernel",
// FABRIC: "ownership:function",
// FABRIC-NEXT: "execution-shape:split"
// FABRIC: "actors": {{[1-9]}}
// FABRIC-NEXT: "launches": 2,
// FABRIC-NEXT: "cycles": {{[1-9][0-9][0-9]}},
// FABRIC-NEXT: "firings": {{[1-9]}}
// DATAFLOW: "on": "dataflow"
// DATAFLOW: "firings": {{[1-9]}}
// SOURCE: "launches": 2

// SUMMARY: 0x
// SUMMARY-NEXT: weftc: kernel: {{[0-9]+}} actors on `default`, 2 launches, {{[0-9]+}} cycles, {{[0-9]+}} firings
// SUMMARY-NEXT: weftc: kernel: {{.*}}the loop at run-levels.c:
// SUMMARY-NEXT: weftc: chose among
// SUMMARY-NEXT: weftc: check passed: source, candidate, dataflow and fabric agree bit for bit on 2 calls

// Without a shape, the summary says which was taken and why.
// RUN: weftc run %s --kernel kernel --search full 2>&1 | FileCheck %s --check-prefix=RANKED
// RANKED: took execution-shape:{{fused|split}}; dropped execution-shape:{{fused|split}} (ranked out): {{.*}}estimate
// RUN: weftc run %s --kernel kernel --fabric small 2> log | cmp - expected
// RUN: FileCheck %s --check-prefix=SMALL < log
// SMALL: took execution-shape:split; dropped execution-shape:fused ({{.*}}): `small` has no unit for `math.fma`
// RUN: not weftc run %s --kernel kernel --fabric small --shape fused 2>&1 | FileCheck %s --check-prefix=NO-FMA

// A pipeline stands for the flags.
// RUN: weftc run %s -q -p 'raise,ownership{kernel=kernel},execution-shape{shape=split},special-math' | cmp - expected
// RUN: not weftc run %s -p 'raise,ownership{kernel=kernel}' 2>&1 | FileCheck %s --check-prefix=GATE
// GATE: error: the pipeline does not end with the gate
// RUN: not weftc run %s --kernel main -p 'raise,ownership{kernel=kernel},special-math' 2>&1 | FileCheck %s --check-prefix=BOTH
// BOTH: error: --kernel and the pipeline name different kernels
#include <stdio.h>

static void kernel(int n, float a, const float *restrict x, float *restrict y) {
  // NO-FMA: run-levels.c:[[@LINE+2]]:{{[0-9]+}}: error: `small` has no unit for `math.fma`
  // NO-FMA: help: try `--fabric default`
  for (int i = 0; i < n; i++) y[i] = a * x[i] + y[i];
}

int main(void) {
  float x[100], y[100];
  for (int i = 0; i < 100; i++) x[i] = i / 7.0f, y[i] = -i / 3.0f;
  kernel(0, 1, x, y);
  kernel(100, 2.3f, x, y);
  for (int i = 0; i < 100; i++) printf("%a ", y[i]);
  puts("");
}
