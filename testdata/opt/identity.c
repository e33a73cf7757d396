// A candidate keeps its identity when it is printed and read back, and when its source lines move.
// RUN: clang-22 -O1 -gline-tables-only -S -emit-llvm %s -o %t.ll
// RUN: clang-22 -O1 -gline-tables-only -S -emit-llvm %s -o %t.moved.ll -DMOVED
// RUN: not cmp -s %t.ll %t.moved.ll
// RUN: weftc opt %t.ll -p 'raise,ownership{kernel=dot},execution-shape{shape=split}' --print-identity -o %t.mlir
// RUN: weftc opt %t.moved.ll -p 'raise,ownership{kernel=dot},execution-shape{shape=split}' --print-identity >> %t.all
// RUN: weftc opt %t.mlir --print-identity | cat %t.mlir %t.all - | FileCheck %s

// CHECK: // candidate [[ID:[0-9a-f]+]] [ownership:function, execution-shape:split]
// CHECK: // candidate [[ID]] [ownership:function, execution-shape:split]
// CHECK: // candidate [[ID]] []

#ifdef MOVED
#line 100
#endif

static const float weights[4] = {1, 2, 3, 5};

float dot(int n, const float *x) {
  float sum = 0;
  for (int i = 0; i < n; i++) sum += x[i] * weights[i & 3];
  return sum;
}

float call(const float *x) { return dot(7, x + 1); }
