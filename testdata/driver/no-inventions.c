// LLVM would give these kernels a 65-bit product, a table of relative pointers and a call of strlen.
// RUN: clang-22 -O1 %s -o native && ./native > expected
// RUN: weftc run %s --kernel series --kernel name --kernel length --check -q | cmp - expected
#include <stdio.h>

unsigned long series(unsigned long n) {
  unsigned long sum = 0;
  for (unsigned long i = 0; i < n; i++) sum += i * i;
  return sum;
}

const char *name(int digit) {
  switch (digit) {
    case 0: return "zero";
    case 1: return "one";
    case 2: return "two";
    case 3: return "three";
    default: return "many";
  }
}

long length(const char *text) {
  const char *end = text;
  while (*end) end++;
  return end - text;
}

int main(void) {
  for (int i = 0; i < 5; i++) printf("%lu %s %ld\n", series(i * 9), name(i), length(name(i)));
}
