// A kernel that goes wrong stops the run at every level, with its source line and status 125.
// RUN: for on in source candidate dataflow fabric; do for case in load store divide; do \
// RUN:   weftc run %s --kernel kernel --on $on -- $case > out 2>&1; test $? = 125 || exit 1; \
// RUN:   FileCheck %s --check-prefix=${case^^} --implicit-check-not=survived: < out || exit 1; done; done
// RUN: not weftc run %s --kernel kernel -- load 2>&1 | FileCheck %s --check-prefix=ACTOR
// ACTOR: actor {{[0-9]+}} (`dataflow.load`
// RUN: not weftc run %s --kernel kernel --check -- store 2>&1 | FileCheck %s --check-prefixes=STORE,FIRST
#include <stdio.h>

void kernel(const int *from, int *to, int by) {
  // LOAD: traps.c:[[@LINE+1]]:{{.*}} load from the wild address 0x10
  int value = *from;
  // DIVIDE: traps.c:[[@LINE+1]]:{{.*}} division by zero
  value /= by;
  // STORE: traps.c:[[@LINE+1]]:{{.*}} store to the wild address
  *to = value;
}
// FIRST: note: `source` is the first level that fails

int main(int argc, char **argv) {
  static const int read_only = 1;
  int cell = 0;
  char what = argv[1][0];
  kernel(what == 'l' ? (int *)16 : &cell, what == 's' ? (int *)&read_only : &cell, what != 'd');
  printf("survived: %d\n", cell);
}
