// Vectors are split into their lanes: in memory, around loops, and across the region's boundary.
// RUN: clang-22 -O1 -ffp-contract=off %s -o %t.native
// RUN: weftc run %s --kernel kernel --shape split --search off --fabric large --on dataflow -q | diff - <(%t.native)
#include "../kernels/harness.h"

typedef int Ints __attribute__((vector_size(16)));
typedef float Floats __attribute__((vector_size(16)));
typedef uint16_t Halves __attribute__((vector_size(16)));
typedef uint64_t Words __attribute__((vector_size(16)));

KERNEL Ints kernel(int n, Ints state, const Ints *in, Floats *out) {
  for (int i = 0; i < n; i++) {
    Ints next = in[i] ^ (Ints){1, 2, 3, 4};
    if (next[i & 3] & 8) state += __builtin_shufflevector(next, state, 3, 5, 0, 6) >> 4;
    state[(i + 1) & 3] = __builtin_reduce_max(next) >> 8;
    Words words = (Words)((Halves)state >> 1) + 77;
    out[i] = __builtin_convertvector((Ints)words & (next > 0), Floats) * 0.5f;
  }
  return state;
}

int main(void) {
  static Ints in[20];
  static Floats out[20];
  FILL(in, ((Ints){next(), next(), next(), next()}));
  EACH_SIZE(20) {
    Ints state = kernel(n, (Ints){5, 6, 7, 8}, in, out);
    SHOW(state), SHOW(out);
  }
}
