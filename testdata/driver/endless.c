// --max-cycles stops an endless kernel at every level, also one whose loop has no effect.
// RUN: clang-22 -O1 -g -S -emit-llvm %s -o endless.ll
// RUN: for on in source candidate dataflow fabric; do for entry in counts waits nested; do \
// RUN:   weftc run endless.ll --entry $entry --arg 1 --on $on --search off --max-cycles 100 2> log; test $? = 125 && \
// RUN:   FileCheck %s < log && test $(weftc run endless.ll --entry $entry --arg 0 --on $on --search off -q) = 0 || exit 1; done; done
// CHECK: endless.c:{{[0-9:]+}} error: the {{code|kernel}} is still running after
// CHECK: help: if it is meant to run longer, raise --max-cycles

// The program is stopped with it, and has nothing to add.
// RUN: weftc run %s --kernel counts --search off --max-cycles 1000 > log 2>&1; test $? = 125
// RUN: FileCheck %s --check-prefix=HOST --implicit-check-not=error --implicit-check-not=survived < log
// HOST: error: the kernel is still running after 1000 cycles
// RUN: not weftc explore endless.ll --entry counts --arg 1 --search off --max-cycles 1000 2>&1 | FileCheck %s --check-prefix=HOST

// A thread that crashes while a kernel runs is to blame, and the kernel is not.
// RUN: weftc run %s --kernel chases --search off -- crash 2> log; test $? = 134
// RUN: FileCheck %s --check-prefix=CRASH --implicit-check-not=error < log
// CRASH: weftc: the program crashed in host code, with signal: 6 (SIGABRT)
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

unsigned counts(unsigned goal) {
  unsigned steps = 0;
  for (unsigned even = 0; even != goal; even = even * 5 + 2) steps++;
  return steps;
}

int waits(int forever) {
  if (forever)
    for (;;) {}
  return 0;
}

int nested(unsigned rounds) {
  for (unsigned round = 0;; round++) {
    if (round == rounds) return 0;
    for (unsigned even = round;; even = even * 5 + 2)
      if (even == 1) break;
  }
}

int chases(const int *next) {
  int steps = 0;
  for (int at = 0; at >= 0; at = next[at]) steps++;
  return steps;
}

static void *crash(void *_) {
  usleep(20000);
  abort();
}

int main(int argc, char **argv) {
  pthread_t thread;
  if (argc > 1 && !pthread_create(&thread, 0, crash, 0)) return chases(&(int){0});
  printf("survived %u\n", counts(1));
}
