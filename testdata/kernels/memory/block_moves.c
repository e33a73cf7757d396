// memset, memcpy and overlapping memmove of run-time lengths, and struct copies.
#include <string.h>
#include "../harness.h"

struct Record { int key; char name[9]; };

KERNEL void kernel(int n, int shift, char *text, struct Record *records) {
  char saved[64];
  memcpy(saved, text + 1, n);
  memmove(text + 8, text + 8 + shift, n);
  memset(text + 80, '0' + n % 10, n);
  for (int i = 1; i < n; i++) {
    records[i - 1] = records[i];
    records[i].name[i % 9] = saved[i];
  }
}

int main(void) {
  static char text[160];
  static struct Record records[64];
  FILL(text, next());
  for (int i = 0; i < 64; i++) records[i].key = next();
  EACH_SIZE(61) kernel(n, 3, text, records), kernel(n, -5, text, records), SHOW(text), SHOW(records);
}
