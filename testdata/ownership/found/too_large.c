// The function needs more memory ports than `small` has, so its loops become kernels one by one.
// RUN: weftc run %s --fabric small --search off 2>&1 < /dev/null | FileCheck %s
// RUN: weftc compile %s --search off -o out 2>&1 | FileCheck %s --check-prefix=WHOLE

enum { N = 200 };
int a[N], b[N], c[N], d[N];

__attribute__((noinline)) void stages(void) {
  for (int i = 0; i < N; i++) a[i] = b[i] + c[i] + i;
  for (int i = 0; i < N; i++) b[i] = a[i] + d[i] + 1;
  for (int i = 0; i < N; i++) c[i] = a[i] + b[i];
  for (int i = 0; i < N; i++) d[i] = b[i] + c[i];
}

int main(void) {
  stages();
  return *(volatile int *)&d[10] != 32;
}
// CHECK-COUNT-4: weftc: stages:{{[0-9]+}}: {{.*}} 1 launch
// CHECK: `stages` is no kernel (does not fit): the kernel needs 12 memory ports
// WHOLE: weftc: stages: {{.*}} [ownership:function]
