// RUN: clang-22 -O1 -gline-tables-only -fno-builtin-cosf -S -emit-llvm %s -o %t.ll
// RUN: for name in prints asserts recurses indirect device counts assembly chains wide precise unmodelled; \
// RUN:   do not weftc opt %t.ll -p "raise,ownership{kernel=$name}" 2>&1; done | FileCheck %s
// RUN: weftc opt %t.ll -p 'raise,ownership{kernel=quiet}' | FileCheck %s --check-prefix=QUIET
#include <assert.h>
#include <math.h>
#include <stdio.h>

// CHECK: refusals.c:[[@LINE+1]]:{{.*}} `prints` cannot run on the Fabric: it calls `printf`, which is external
__attribute__((noinline)) int report(int x, int loud) { if (loud) printf("%d", x); return x + 1; }
int prints(int x) { return report(x, x > 3); }

// A call that is dead after inlining does not count.
// QUIET: structured.spatial_region
int quiet(int x) { return report(x, 0); }

// CHECK: for an `assert`
// CHECK: -DNDEBUG
void asserts(int x) { assert(x); }

// CHECK: calls `recurses` recursively
int recurses(int n) { return n < 2 ? n : recurses(n - 1) ^ recurses(n - 2) * 3; }

// CHECK: calls through a pointer
int indirect(int (*f)(void)) { return f(); }

// CHECK: refusals.c:[[@LINE+1]]:{{.*}} volatile or atomic
void device(volatile int *p) { *p; }

// CHECK: volatile or atomic
void counts(_Atomic int *p) { ++*p; }

// CHECK: inline assembly
void assembly(void) { __asm__ volatile(""); }

// CHECK: allocates an array in a loop, and may keep it
void chains(int **at) { for (int **last = at; *at; at++) *last = __builtin_alloca(**at), last = (int **)*last; }

// CHECK: uses the type `i128`
unsigned long wide(unsigned long x) { return (unsigned __int128)x * x >> 64; }

// CHECK: uses the type `f80`
void precise(long double *x) { *x *= *x; }

// CHECK: calls `cosf`, which is marked `nobuiltin`
float unmodelled(float x) { return cosf(x); }
