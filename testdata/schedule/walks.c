// Pointers that inner loops advance are inductions of the outer loop, and loops of two trips are
// counted. So the rows can be jammed.
// RUN: clang-22 -O1 -ffp-contract=off %s -o native && ./native > expected
// RUN: weftc run %s --check --on dataflow \
// RUN:   -p 'raise,ownership{kernel=kernel},execution-shape{shape=split},schedule{only=jam loop=1 factor=3 drop-parent},special-math' \
// RUN:   2> summary | diff expected -
// RUN: FileCheck %s < summary
// CHECK: jam(loop=1,by=3)
#include "../kernels/harness.h"

KERNEL void kernel(int rows, int n, const float *restrict in, float *restrict out) {
  for (int i = 0; i < rows; i++, in++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < 2; k++) sum = sum * 3 + *in++;
      for (int k = 0; k < 2; k++) sum += in[k];
      *out++ = sum;
    }
}

int main(void) {
  static float in[80], out[32];
  FILL(in, next_float());
  for (int n = -1; n < 5; n++) kernel(opaque(7), opaque(n), in, out), SHOW(out);
}
