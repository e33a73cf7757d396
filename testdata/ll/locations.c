// Line tables become locations. Inlined code keeps its call site, and a function its source name.
// RUN: cp %s here.c && clang-22 -O1 -gline-tables-only -S -emit-llvm here.c -o here.ll
// RUN: weftc opt here.ll --mlir-print-debuginfo | FileCheck %s

// CHECK-DAG: "here.c":[[@LINE+1]]:37
static int square(int x) { return x * x; }

// CHECK-DAG: "outer"(
// CHECK-DAG: callsite({{.*}} at
// CHECK-DAG: "here.c":[[@LINE+1]]:27
int outer(int x) { return square(x) + 1; }
