// An access waits for the iteration that it can conflict with, through one carry for each between.
// RUN: clang-22 -O1 -fno-vectorize -fno-unroll-loops -mllvm -disable-loop-idiom-all -S -emit-llvm %s -o %t.ll
// RUN: weftc opt %t.ll -p 'raise,ownership{kernel=far kernel=halves kernel=spilling kernel=hashed},to-dataflow' \
// RUN:   | FileCheck %s --implicit-check-not=dataflow.carry

// CHECK-LABEL: dataflow.graph {{.*}}@far
// CHECK-COUNT-8: dataflow.carry
void far(long n, int *a) {
  for (long i = 0; i < n; i++) a[i + 100] = a[i] * 5;
}

// A half is filled again two iterations after it was read.
// CHECK-LABEL: dataflow.graph {{.*}}@halves
// CHECK-COUNT-2: dataflow.carry
void halves(long n, int *restrict buffer, int *restrict out) {
  for (long t = 0; t < n; t++) {
    int *half = buffer + (t & 1) * 16;
    for (long j = 0; j < 16; j++) half[j] = t + j;
    for (long j = 0; j < 16; j++) out[t * 16 + j] = half[15 - j];
  }
}

// These halves share a cell.
// CHECK-LABEL: dataflow.graph {{.*}}@spilling
// CHECK: dataflow.carry
void spilling(long n, int *restrict buffer, int *restrict out) {
  for (long t = 0; t < n; t++) {
    int *half = buffer + (t & 1) * 15;
    for (long j = 0; j < 16; j++) half[j] = t + j;
    for (long j = 0; j < 16; j++) out[t * 16 + j] = half[15 - j];
  }
}

// The product wraps, so the guard does not mean `i == 0`.
// CHECK-LABEL: dataflow.graph {{.*}}@hashed
// CHECK: dataflow.carry
void hashed(long n, int *a, int *b) {
  for (long i = 0; i < n; i++)
    if ((long)(i * 0x9e3779b97f4a7c15ul) >= 0) a[i] = b[i];
}
