// Each loop here can conflict with itself, so a done token goes round it to an enable.
// RUN: clang-22 -O1 -fno-vectorize -fno-unroll-loops -mllvm -disable-loop-idiom-all -S -emit-llvm %s -o %t.ll
// RUN: weftc opt %t.ll -p 'raise,ownership{kernel=behind kernel=may_overlap kernel=stride kernel=short_index kernel=bytes kernel=two_loops},to-dataflow' | FileCheck %s

// CHECK-LABEL: dataflow.graph {{.*}}@behind
// CHECK: %[[READY:.*]], %{{.*}} = dataflow.carry %{{.*}}, %true, %[[TWO:.*]] : i1
// CHECK: dataflow.load {{.*}} if %[[READY]]
// CHECK: %[[DONE:.*]] = dataflow.store
// CHECK: %[[ONE:.*]], %{{.*}} = dataflow.carry %{{.*}}, %true, %[[DONE]] : i1
// CHECK: %[[TWO]], %{{.*}} = dataflow.carry %{{.*}}, %true, %[[ONE]] : i1
void behind(int n, int *a) {
  for (int i = 3; i < n; i++) a[i] = a[i - 3] * 5;
}

// CHECK-LABEL: dataflow.graph {{.*}}@may_overlap
// CHECK: dataflow.carry {{.*}} : i1
void may_overlap(int n, int *a, const int *b) {
  for (int i = 0; i < n; i++) a[i] = b[i] + 1;
}

// The stride may be 0.
// CHECK-LABEL: dataflow.graph {{.*}}@stride
// CHECK: dataflow.carry {{.*}} : i1
void stride(int n, int step, int *a) {
  for (int i = 0; i < n; i++) a[i * step] *= 3;
}

// CHECK-LABEL: dataflow.graph {{.*}}@short_index
// CHECK: dataflow.carry {{.*}} : i1
void short_index(int n, int *a) {
  for (int i = 0; i < n; i++) a[(unsigned char)i] *= 3;
}

// A char may alias anything.
// CHECK-LABEL: dataflow.graph {{.*}}@bytes
// CHECK: dataflow.carry {{.*}} : i1
void bytes(int n, const char *from, float *to) {
  for (int i = 0; i < n; i++) to[i] = from[i];
}

// The second loop waits for the first as a whole.
// CHECK-LABEL: dataflow.graph {{.*}}@two_loops
// CHECK: %[[FILLED:.*]] = dataflow.await
// CHECK: %[[START:.*]] = dataflow.sync %{{.*}} after(%[[FILLED]] : i1)
// CHECK: dataflow.stream %[[START]] to
int two_loops(int n, int *a) {
  int sum = 0;
  for (int i = 0; i < n; i++) a[i] = i;
  for (int i = 0; i < n; i++) sum += a[i];
  return sum;
}
