// Each kind of checked arithmetic, near the ends of its type.
#include "../harness.h"

KERNEL void kernel(int n, const uint64_t *a, const uint64_t *b, uint64_t *restrict out) {
  for (int i = 0; i < n; i++) {
    int64_t s64;
    uint64_t u64;
    int32_t s32;
    uint32_t u32;
    unsigned flags = __builtin_mul_overflow((int64_t)a[i], (int64_t)b[i], &s64);
    flags = flags << 1 | __builtin_mul_overflow(a[i], b[i] >> 1, &u64);
    flags = flags << 1 | __builtin_sub_overflow((int32_t)a[i], (int32_t)b[i], &s32);
    flags = flags << 1 | __builtin_add_overflow((uint32_t)a[i], (uint32_t)b[i], &u32);
    out[i] = (s64 + u64 + s32 + u32) << 4 | flags;
  }
}

int main(void) {
  static uint64_t a[400], b[400], out[400];
  FILL(a, next_edgy());
  FILL(b, next_edgy());
  EACH_SIZE(400) kernel(n, a, b, out), SHOW(out);
}
