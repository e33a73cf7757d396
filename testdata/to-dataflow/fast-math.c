// The refusal names the flag's policy, and not a missing unit. Integer code is not affected.
// RUN: clang-22 -O1 -ffast-math -gline-tables-only -S -emit-llvm %s -o %t.ll
// RUN: not weftc compile %t.ll --kernel scale -o out 2>&1 | FileCheck %s
// RUN: weftc compile %t.ll --kernel next -o out

// CHECK: fast-math.c:[[#@LINE+2]]:{{.*}} error: `llvm.fmul` cannot run on the Fabric: its function states a floating-point policy
// CHECK: help: compile without flags such as -ffast-math
float scale(float a, float x) { return a * x; }

int next(int n) { return n + 1; }
