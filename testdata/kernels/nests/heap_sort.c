// Helpers with early exits, inlined twice.
#include "../harness.h"

static void swap(int *a, int *b) {
  int kept = *a;
  *a = *b;
  *b = kept;
}

__attribute__((noinline)) static void sift(int *a, int root, int end) {
  for (int child; (child = 2 * root + 1) < end; root = child) {
    if (child + 1 < end && a[child] < a[child + 1]) child++;
    if (a[root] >= a[child]) return;
    swap(&a[root], &a[child]);
  }
}

KERNEL void kernel(int n, int *a) {
  for (int root = n / 2 - 1; root >= 0; root--) sift(a, root, n);
  for (int end = n - 1; end > 0; end--) swap(&a[0], &a[end]), sift(a, 0, end);
}

int main(void) {
  static int a[90];
  FILL(a, next() % 200);
  EACH_SIZE(90) kernel(n, a), SHOW(a);
}
