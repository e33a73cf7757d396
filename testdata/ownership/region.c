// RUN: clang-22 -O1 -S -emit-llvm %s -o %t.ll
// RUN: weftc opt %t.ll -p 'raise,ownership{kernel=table,kernel=inputs,kernel=blocks,kernel=root}' | FileCheck %s
#include <math.h>
#include <string.h>

extern int weights[16];

// CHECK-LABEL: @table
// CHECK: structured.spatial_region
__attribute__((noinline)) int table(int at) { return weights[at]; }

// Storage and addresses come from the host, each once. A kernel may call a kernel.
// CHECK-LABEL: @inputs
// CHECK-DAG: %[[LOCAL:.*]] = llvm.alloca
// CHECK-DAG: %[[GLOBAL:.*]] = llvm.mlir.addressof @weights
// CHECK: structured.spatial_region "inputs" (%{{.*}} = %arg0, %{{.*}} = %arg2, %{{.*}} = %[[GLOBAL]], %{{.*}} = %[[LOCAL]])
// CHECK-NOT: {{llvm.call|spatial_region|lifetime|addressof}}
// CHECK: llvm.return
int inputs(const int *restrict at, int unused, int last) {
  int local[16];
  for (int i = 0; i < 16; i++) local[i] = table(at[i]) + table(i);
  return local[last];
}

// CHECK-LABEL: @blocks
// CHECK: llvm.load {{.*}} -> i64
// CHECK: llvm.load {{.*}} -> i32
// CHECK-COUNT-2: llvm.store
// CHECK: scf.for {{.*}} step %c4_i64
// CHECK: llvm.store {{.*}} : i32
// CHECK: scf.for {{.*}} step %c1_i64
// CHECK: arith.select
void blocks(long *to, long *from, int *words, char *text, unsigned long n) {
  memcpy(to, from, 12);
  memset(words, 1, n * sizeof *words);
  memmove(text, text + 3, n);
}

// CHECK-LABEL: @root
// CHECK: math.sqrt {{.*}} : f32
// CHECK: math.erf {{.*}} : f64
double root(float x) { return erf(sqrtf(x)); }
