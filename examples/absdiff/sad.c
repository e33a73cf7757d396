#include <stdio.h>
#include <stdlib.h>

int sad(int n, const unsigned char *a, const unsigned char *b) {
  int sum = 0;
  for (int i = 0; i < n; i++) sum += abs(a[i] - b[i]);
  return sum;
}

int main(void) {
  unsigned char rising[256], falling[256];
  for (int i = 0; i < 256; i++) rising[i] = i, falling[i] = 255 - i;
  printf("%d\n", sad(256, rising, falling));
}
