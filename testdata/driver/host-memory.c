// A kernel works on globals, the heap, the stack and argv, across page boundaries, and its cycles
// depend on neither address randomization nor the size of the environment.
// RUN: clang-22 -O1 %s -o native && ./native some-text > expected
// RUN: for size in 1 9 17 41 1000; do \
// RUN:   PAD=$(seq $size) weftc run %s --kernel kernel --check -- some-text 2>> log | cmp - expected || exit 1; done
// RUN: test $(grep firings log | sort -u | wc -l) = 1
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int calls;
static const short table[4] = {3, -1, 4, -15};
struct __attribute__((packed)) odd { char tag; long value; };

void kernel(int n, const char *restrict text, struct odd *restrict heap, int *restrict stack) {
  for (int i = 0; i < n; i++) {
    heap[i].value = (long)table[i & 3] * stack[i & 63] * 0x100000001 + text[i & 7];
  }
  calls++;
}

int main(int argc, char **argv) {
  enum { N = 1500 };
  int stack[64];
  struct odd *heap = malloc(N * sizeof *heap);
  memset(heap, 7, N * sizeof *heap);
  for (int i = 0; i < 64; i++) stack[i] = i * i;
  kernel(N, argv[1], heap, stack);
  unsigned long hash = 0;
  for (int i = 0; i < N; i++) hash = hash * 31 + heap[i].value + heap[i].tag;
  printf("%lx %d\n", hash, calls);
}
