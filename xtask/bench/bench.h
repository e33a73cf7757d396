// What the benchmark programs share. The harness finds kernels by the word KERNEL.
#include <stdint.h>
#include <stdlib.h>

#define KERNEL __attribute__((noinline)) void

// A fresh array of n + 8 small, varied values, some of them negative.
#define ARRAY(type, n)                                                   \
  ({                                                                     \
    type *array = malloc(((n) + 8) * sizeof(type));                      \
    for (int i = 0; i < (n) + 8; i++) array[i] = rand() % 201 - 100;     \
    array;                                                               \
  })
