// Accesses that straddle words and partly cover one another.
#include <string.h>
#include "../harness.h"

KERNEL void kernel(int n, uint8_t *restrict bytes) {
  for (int i = 0; i < n; i++) {
    uint64_t word;
    memcpy(&word, bytes + 3 * i, 8);
    uint32_t mixed = (uint32_t)(word * 0x9e3779b97f4a7c15u >> 29);
    memcpy(bytes + 3 * i + 6, &mixed, 4);
  }
}

int main(void) {
  static uint8_t bytes[620];
  FILL(bytes, next());
  EACH_SIZE(200) kernel(n, bytes), SHOW(bytes);
}
