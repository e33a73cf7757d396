// REQUIRES: verilator
// Two kernels take turns on one Fabric, in the simulator's cycles. Only the simulator counts firings.
// RUN: weftc run %s --kernel scatter --kernel total --fabric small --on fabric --stats fabric.json > expected
// RUN: weftc run %s --kernel scatter --kernel total --fabric small --on rtl --stats rtl.json -q 2>&1 | diff expected -
// RUN: diff <(grep cycles fabric.json | tr -d ,) <(grep cycles rtl.json)
// RUN: FileCheck %s --check-prefix=STATS --implicit-check-not=firings < rtl.json
// STATS: "on": "rtl"
// STATS: "model":
// STATS: "simulate":
// STATS: "launches": 3
// RUN: weftc run %s --kernel scatter --fabric small --on rtl --check 2>&1 | FileCheck %s
// CHECK: scatter: {{.*}} 3 launches, {{[0-9]+}} cycles at level `rtl`
// CHECK: check passed: source, candidate, dataflow, fabric and rtl agree bit for bit on 3 calls, and the last two cycle for cycle

// A seed decides the stalls, which change the cycles and nothing else.
// RUN: for run in 7 7.again 8; do \
// RUN:   weftc run %s --kernel scatter --fabric small --on rtl --check --stalls ${run%%.*} 2> $run | diff expected - || exit 1; done
// RUN: cmp 7 7.again && not cmp 7 8 && not grep 'cycle for cycle' 7

// RUN: weftc run %S/entry.mlir --entry double --arg %S/Inputs/matrix.npy --save out --fabric small --on rtl -q | grep -x 21
// RUN: cmp out/arg0.npy %S/Inputs/matrix-doubled.npy

// A failure reads as the simulator's does. Addresses and the cycle of a trap may differ.
// RUN: for case in load store divide; do for on in fabric rtl; do \
// RUN:   weftc run %S/traps.c --kernel kernel --fabric small --on $on -- $case > $on 2>&1; test $? = 125 || exit 1; \
// RUN:   FileCheck %S/traps.c --check-prefix=${case^^} < $on || exit 1; done; \
// RUN:   diff <(grep -o 'at actor.*' fabric) <(grep -o 'at actor.*' rtl) || exit 1; done
// RUN: not weftc run %S/endless.c --kernel counts --fabric small --on rtl --max-cycles 1000 2>&1 \
// RUN:   | FileCheck %S/endless.c --check-prefix=HOST
#include <stdint.h>
#include <stdio.h>

// Records of 7 bytes: their fields straddle words, and share them with bytes that must not change.
struct __attribute__((packed)) record {
  uint32_t value;
  uint8_t kept;
  uint16_t tag;
};

void scatter(int n, struct record *restrict to, const uint8_t *restrict from) {
  for (int i = 0; i < n; i++) to[i].value += from[i] * 0x01020305u, to[i].tag = 257 * i;
}

uint64_t total(int n, const uint8_t *bytes) {
  uint64_t hash = 0;
  for (int i = 0; i < n; i++) hash = 31 * hash + bytes[i];
  return hash;
}

int main(void) {
  static struct record records[40];
  static uint8_t bytes[40];
  for (int i = 0; i < 40; i++) records[i].kept = bytes[i] = 7 * i + 1;
  for (volatile int n = 0; n <= 40; n += 20) {
    scatter(n, records, bytes);
    printf("%llx\n", (unsigned long long)total(sizeof records, (uint8_t *)records));
  }
}
