// C host code behaves the same after it is read and written, under the clang that made it.
// REQUIRES: clang-15, clang-22, mlir-opt-22, mlir-translate-22
// RUN: bash %S/Inputs/round-trip.sh clang-15 %s -O0
// RUN: bash %S/Inputs/round-trip.sh clang-15 %s -O2 -g
// RUN: bash %S/Inputs/round-trip.sh clang-22 %s -O1 -ffp-model=strict -fPIC
// RUN: bash %S/Inputs/round-trip.sh clang-22 %s -O2 -g
// RUN: bash %S/Inputs/through-mlir.sh clang-22
#include <complex.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct node { struct node *next; int value; long double weight; char tag[3]; };
struct __attribute__((packed)) wire { char kind; int length; };
struct bits { unsigned low : 3; signed high : 11; };
union pun { float real; uint32_t word; };
typedef float lanes __attribute__((vector_size(16)));

static struct node ring[2] = {{&ring[1], 1, 2.5L, "ab"}, {&ring[0], -7, -1e300L / 3, "c\xff"}};
const int table[3][3] = {{1, 2, 3}, {0}, {7, 8, -9}};
const int *middle = &table[2][1];
int sparse[5000] = {[3] = 4, [4999] = 5};
double zeros[1 << 16];
float odd_floats[] = {0.1f, -0.0f, INFINITY, 1e-45f, __builtin_nansf("5")};
const char *words[] = {"quote\"", "back\\slash", "\t\n", ""};
struct wire packet = {'p', 1 << 20};
uintptr_t address = (uintptr_t)&sparse[3];
__int128 wide = (__int128)-3 << 100;
__float128 quad = 1.25;
_Thread_local int counter = 3;
__attribute__((tls_model("initial-exec"))) static _Thread_local int other_counter;
__attribute__((section("custom"), aligned(64), used)) static int placed = 11;
extern int missing __attribute__((weak));

int target(int x) { return x + 1; }
int second_name(int) __attribute__((alias("target")));
static int (*choose(void))(int) { return target; }
int chosen(int) __attribute__((ifunc("choose")));
__asm__(".data\n.globl from_assembly\nfrom_assembly: .long 42\n.text");
extern int from_assembly;

__attribute__((constructor(200))) static void before(void) { counter += 10; }
__attribute__((destructor)) static void after(void) { puts("after main"); }

#define KEEP __attribute__((noinline))

KEEP static double sum(int count, ...) {
  va_list list, again;
  va_start(list, count);
  va_copy(again, list);
  double total = 0;
  for (int i = 0; i < count; i++) total += va_arg(list, double);
  total += va_arg(list, struct node).value + va_arg(again, double);
  va_end(list);
  va_end(again);
  return total;
}

KEEP struct node by_value(struct node node, struct bits bits) {
  node.value += bits.low * bits.high;
  return node;
}

KEEP __attribute__((ms_abi)) int windows_call(int a, int b, int c, int d, int e) { return a - b + c * d - e; }

KEEP lanes shuffle(lanes a, lanes b, int lane) {
  a[lane] = b[2];
  return __builtin_shufflevector(a, b, 0, 5, 2, 7) * (lanes){1, 2, 3, 4};
}

KEEP int machine(const char *code) {
  static void *const steps[] = {&&stop, &&add, &&twice};
  int value = 0;
  goto *steps[*code++];
add:
  value += 3;
  goto *steps[*code++];
twice:
  value *= 2;
  goto *steps[*code++];
stop:
  return value;
}

KEEP int classify(long x) {
  switch (x) {
  case -1: case 5: return 1;
  case 1L << 40: x = 3; // fall through
  case 7: return printf("seven %ld\n", x);
  default: return 9;
  }
}

KEEP unsigned bit_tricks(unsigned x, int y) {
  int product;
  char scratch[y + 4];
  memset(scratch, y, sizeof scratch);
  memmove(scratch + 1, &x, 3);
  __builtin_prefetch(scratch);
  __builtin_assume(y > 0);
  return __builtin_clz(x) + __builtin_ctz(x) + __builtin_popcount(x) + __builtin_bswap32(x) +
         __builtin_rotateleft32(x, y) + __builtin_bitreverse32(x) + abs(y - 9) + scratch[y] +
         __builtin_mul_overflow((int)x, y, &product) + product + __builtin_expect(y == 2, 0);
}

KEEP int atomics(atomic_int *cell) {
  int expected = 5;
  atomic_store_explicit(cell, 5, memory_order_release);
  atomic_compare_exchange_strong(cell, &expected, 8);
  atomic_thread_fence(memory_order_seq_cst);
  atomic_signal_fence(memory_order_acquire);
  atomic_fetch_or_explicit(cell, 3, memory_order_relaxed);
  return atomic_exchange(cell, 1) + atomic_load(cell);
}

KEEP int assembly(int x) {
  int copy, slot = 4;
  __asm__ volatile("lea 1(%q2), %0; addl %3, %1" : "=r"(copy), "+m"(slot) : "r"(x), "i"(6));
  return copy + slot;
}

KEEP int reduce(const int *values, int count) {
  int total = 0;
  for (int i = 0; i < count; i++) total += values[i] > 0 ? values[i] : 1;
  return total;
}

static jmp_buf escape;
KEEP void leave(int code) { longjmp(escape, code); }
static int order(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int main(int argc, char **argv) {
  printf("%g\n", sum(2, 1.5, 2.25, ring[1]));
  struct node moved = by_value(*ring[0].next, (struct bits){5, -100});
  printf("%d %Lg %d %d %d\n", moved.value, moved.weight, moved.tag[1], *middle, packet.length);
  for (int i = 0; i < 5; i++) printf("%08x ", ((union pun *)odd_floats)[i].word);
  for (int i = 0; i < 4; i++) printf("[%s]", words[i]);
  printf("%d %g %d\n", *(int *)address, zeros[argc], reduce(sparse, 4999 + argc));
  printf("%lx %g\n", (long)(wide / (7 * argc) >> 64), (double)(quad * argc + quad));
  printf("%d %d %d %d\n", counter, ++other_counter, placed, &missing == 0);
  printf("%d %d %d %d\n", second_name(1), chosen(2), from_assembly, windows_call(argc, 2, 3, 4, 5));
  lanes mixed = shuffle((lanes){1, 2, 3, 4}, (lanes){5, 6, 7, 8}, argc + 1);
  printf("%g %g %g %g\n", mixed[0], mixed[1], mixed[2], mixed[3]);
  printf("%d %d %d\n", machine("\1\2\1\2"), classify(argc + 4), classify((long)argc << 40));
  atomic_int cell;
  printf("%u %d %d\n", bit_tricks(0x1230 * argc, argc + 1), atomics(&cell), assembly(argc));
  double complex z = (argc + 2.0 * I) * (3 - argc * I) / (1 + I);
  printf("%g %g %ld %g %d\n", creal(z), fmax(cimag(z), floor(argc * 2.5)), lround(argc * 2.5),
         ldexp(argc, 4), isnormal(odd_floats[argc + 2]));
  int *heap = calloc(4, sizeof *heap);
  heap[1] = -argc, heap[2] = 5;
  qsort(heap, 4, sizeof *heap, order);
  volatile int code = setjmp(escape);
  if (!code) leave(heap[3]);
  printf("%d %d\n", code, heap[0]);
  free(heap);
}
