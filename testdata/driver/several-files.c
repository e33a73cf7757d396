// Kernels in several files, with a helper in another, a header folder, a macro and a library.
// RUN: weftc run %s %S/Inputs/helpers.c -I %S/Inputs -DOFFSET=5 -lrt --kernel scale --kernel total --check 2>&1 | FileCheck %s
// CHECK: 50 4
// CHECK-NEXT: weftc: scale: {{.*}} 1 launch
// CHECK-NEXT: weftc: scale:
// CHECK-NEXT: weftc: total: {{.*}} 1 launch

// IR may be among the files, and come first.
// RUN: clang-22 -O1 -S -emit-llvm %S/Inputs/helpers.c -o helpers.ll && weftc opt helpers.ll -o helpers.mlir
// RUN: for ir in helpers.ll helpers.mlir; do \
// RUN:   weftc run $ir %s -I%S/Inputs -D OFFSET=5 --kernel scale --kernel total 2>&1 | FileCheck %s || exit 1; done

// A kernel may call another.
// RUN: weftc run %s %S/Inputs/helpers.c -I %S/Inputs -DOFFSET=5 --kernel scale --kernel triple --check -q | grep -qx '50 4'

// RUN: not weftc run %s %S/Inputs/helpers.c -I %S/Inputs -DOFFSET=5 -lno-such --kernel scale 2>&1 | FileCheck %s --check-prefix=LIBRARY
// LIBRARY: error: clang could not build the host program
// LIBRARY: -lno-such
// RUN: not weftc compile %s -I %S/Inputs -DOFFSET=5 --kernel scale -o out 2>&1 | FileCheck %s --check-prefix=HELPER

// RUN: weftc compile %s %S/Inputs/helpers.c -I %S/Inputs -DOFFSET=5 --kernel scale --kernel total --search off -o out -q
// RUN: (cd out && find . -type f | sort) | FileCheck %s --check-prefix=FILES --match-full-lines
// FILES: ./manifest.json
// FILES-NEXT: ./report.html
// FILES-NEXT: ./scale/config.bin
// FILES-NEXT: ./scale/dataflow.mlir
// FILES-NEXT: ./scale/mapping.json
// FILES-NEXT: ./selected.mlir
// FILES-NEXT: ./total/config.bin
// FILES-NEXT: ./total/dataflow.mlir
// FILES-NEXT: ./total/mapping.json
#include <helpers.h>
#include <stdio.h>

static int count = 4;

static void scale(int *x) {
  // HELPER: several-files.c:[[@LINE+1]]:{{.*}}error: {{.*}}triple
  for (int i = 0; i < count; i++) x[i] = triple(x[i]) + OFFSET;
}

int main(void) {
  int x[] = {1, 2, 3, 4};
  scale(x);
  printf("%d %d\n", total(count, x), triples());
}
