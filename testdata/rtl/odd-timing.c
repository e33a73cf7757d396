// REQUIRES: verilator
// The RTL keeps any timing that a Fabric file declares, to the cycle, and its results under stalls.
// RUN: clang-22 -O1 %s -o native && ./native > expected
// RUN: weftc run %s --kernel spread --kernel walk --kernel square --fabric %S/Inputs/odd.mlir --on rtl --check 2> log | diff expected -
// RUN: FileCheck %s < log
// RUN: weftc run %s --kernel spread --kernel walk --kernel square --fabric %S/Inputs/odd.mlir --on rtl --stalls 1 -q | diff expected -
// CHECK: check passed: {{.*}} cycle for cycle
#include <stdint.h>
#include <stdio.h>

struct __attribute__((packed)) record {
  uint8_t kept;
  uint32_t value;
};

// Narrow loads share grants, stores straddle words, and some stores are not enabled.
void spread(long n, struct record *restrict to, const uint8_t *restrict from) {
  for (long i = 0; i < n; i++)
    if (from[i] & 1) to[i].value = from[i] * 0x01010101u;
}

// A loop with no trip count, whose loads straddle words.
uint32_t walk(const struct record *at) {
  uint32_t sum = 0;
  for (; at->kept; at++) sum ^= at->value;
  return sum;
}

uint64_t square(long n, uint64_t *restrict wide, uint8_t *restrict narrow) {
  uint64_t sum = 0;
  for (long i = 0; i < n; i++) {
    sum += wide[i] * wide[i];
    wide[i] = sum;
    narrow[i] = sum;
  }
  return sum;
}

int main(void) {
  enum { N = 300 };
  static struct record records[N + 1];
  static uint64_t wide[N];
  static uint8_t bytes[N];
  for (int i = 0; i < N; i++) records[i].kept = 1, wide[i] = i * 0x9e3779b97f4a7c15u;
  for (long n = 0; n <= N; n += N / 2) {
    printf("%llx\n", (unsigned long long)square(n, wide, bytes));
    spread(n, records, bytes);
    printf("%x\n", walk(records));
  }
}
