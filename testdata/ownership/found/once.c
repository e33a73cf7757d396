// The profiling run neither takes the program's input nor repeats its effects.
// RUN: echo 400 | weftc run %s --search off 2>&1 | FileCheck %s --check-prefixes=CHECK,PIPE
// RUN: echo 400 > input && weftc run %s --search off < input 2>&1 | FileCheck %s --check-prefixes=CHECK,FILE
// RUN: weftc run %s --search off -- log < input 2>&1 | FileCheck %s --check-prefixes=CHECK,LOG
// RUN: echo 21253400 | diff - log
#include <stdio.h>

unsigned squares[400];

int main(int argc, char **argv) {
  int n = 0;
  if (scanf("%d", &n) != 1) return 1;
  unsigned sum = 0;
  for (int i = 0; i < n; i++) sum += squares[i] = i * i;
  // CHECK: sum 21253400
  // CHECK-NOT: sum
  // CHECK: main:14: {{.*}} 1 launch
  printf("sum %u\n", sum);
  if (argc > 1) fprintf(fopen(argv[1], "a"), "%u\n", sum);
}
// PIPE: static estimate, as the program reads input that cannot be read twice
// FILE: ranked scopes by a profiling run
// LOG: static estimate, as the program does more than compute, read files and print
