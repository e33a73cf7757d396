// The summary names what limits each kernel, and its cycles an iteration are those that the run took.
// RUN: weftc run %s --shape split --search off --stats stats.json \
// RUN:   $(sed -n 's/^KERNEL [a-z]* \([a-z_]*\)(.*/--kernel \1/p' %s) 2> log
// RUN: FileCheck %s < log
// RUN: python3 %S/Inputs/paces.py log stats.json 1000 \
// RUN:   sum histogram aliased scale divide one_bank unaligned length far

// Without a run, the model speaks alone.
// RUN: weftc compile %s --shape split --search off --kernel sum --kernel one_bank -o out 2>&1 \
// RUN:   | FileCheck %s --check-prefix=COMPILED
// COMPILED: sum: the loop at {{.*}} takes 4 cycles an iteration: each waits for the one before, through the float add
// COMPILED: one_bank: the loop at {{.*}} takes 2 cycles an iteration: its 2 accesses are expected to compete for the 16 banks

// The search lifts the order that `restrict` would, and unrolls.
// RUN: weftc run %s --shape split --kernel aliased 2>&1 | FileCheck %s --check-prefix=SEARCHED
// SEARCHED: aliased: the loop at {{.*}} for each group of {{[0-9]+}} iterations:

// Rows that go through the inner loop together make a group.
// RUN: weftc run %s --kernel product --stats stats.json 2> log \
// RUN:   -p 'raise,ownership{kernel=product},execution-shape{shape=split},schedule{only=jam loop=1 factor=4 drop-parent},special-math'
// RUN: FileCheck %s --check-prefix=JAMMED < log && python3 %S/Inputs/paces.py log stats.json 250 product
// JAMMED: product: the loop at {{.*}} takes 4 cycles for each group of 4 iterations: each waits for the one before

// A long path beside a short one needs buffers.
// RUN: weftc fabric new --rows 4 --columns 4 --fifos 0 --fifo-depth 2 --word-tracks 2 -o bare.mlir
// RUN: weftc run %s --shape split --search off --kernel uneven --fabric bare.mlir --stats stats.json 2> log
// RUN: FileCheck %s --check-prefix=BARE < log && python3 %S/Inputs/paces.py log stats.json 1000 uneven
// BARE: uneven: the loop at {{.*}}: the buffers from the {{.*}} fill up
// REQUIRES: python3
#define KERNEL __attribute__((noinline))
enum { N = 1000 };

KERNEL float sum(int n, const float *x) {
  float total = 0;
  // CHECK: weftc: sum: the loop at bottlenecks.c:[[@LINE+2]] takes 4 cycles an iteration: each waits for the one before,
  // CHECK-SAME: through the float add at bottlenecks.c:[[@LINE+2]] (3 cycles) and control (1 cycle){{$}}
  for (int i = 0; i < n; i++)
    total += x[i];
  return total;
}

KERNEL void histogram(int n, const unsigned char *restrict data, int *restrict count) {
  // CHECK: weftc: histogram: the loop at bottlenecks.c:[[@LINE+3]] takes 6 cycles an iteration: each waits for the one before,
  // CHECK-SAME: through the load (2 cycles), the integer add (1 cycle), the store (2 cycles) and control (1 cycle);
  // CHECK-SAME: must follow the store at bottlenecks.c:[[@LINE+1]], as both may touch the same address{{$}}
  for (int i = 0; i < n; i++) count[data[i]]++;
}

KERNEL void aliased(int n, const int *from, int *to) {
  // CHECK: weftc: aliased: the loop at {{.*}}; the load at bottlenecks.c:[[@LINE+3]] must follow the store at bottlenecks.c:[[@LINE+4]]
  // CHECK-SAME: in case their arrays overlap, so `restrict` may help
  for (int i = 0; i < n; i++) {
    int value = from[i];
    to[i] = value + 1;
  }
}

KERNEL void scale(int n, const int *restrict from, int *restrict to) {
  // CHECK: weftc: scale: the loop at bottlenecks.c:[[@LINE+1]] takes 1 cycle an iteration: nothing holds it back{{$}}
  for (int i = 0; i < n; i++) to[i] = from[i] * 3;
}

KERNEL void divide(int n, double *x, double by) {
  // CHECK: weftc: divide: the loop at {{.*}} takes 7 cycles an iteration: the float division at bottlenecks.c:[[@LINE+1]] can start only once in 7 cycles
  for (int i = 0; i < n; i++) x[i] /= by;
}

KERNEL long one_bank(int n, const long *x) {
  long total = 0;
  // CHECK: weftc: one_bank: the loop at {{.*}} takes 2 cycles an iteration: accesses compete for the 16 banks,
  // CHECK-SAME: and the load at bottlenecks.c:[[@LINE+1]] waits 1 cycle for its bank on average
  for (long i = 0; i < n; i++) total += x[32 * i] ^ x[32 * i + 16];
  return total;
}

typedef struct __attribute__((packed)) { long word; } Packed;

KERNEL long unaligned(int n, const Packed *x) {
  long total = 0;
  // CHECK: weftc: unaligned: the loop at {{.*}} takes 2 cycles an iteration: the load at bottlenecks.c:[[@LINE+1]] straddles two words
  for (int i = 0; i < n; i++) total += x[i].word;
  return total;
}

KERNEL int length(const unsigned char *text) {
  int n = 0;
  // CHECK: weftc: length: the loop at bottlenecks.c:[[@LINE+1]] takes {{.*}}: each waits for the exit test of the one before, through the load
  while (text[n] != 0 && text[n] != ';') n++;
  return n;
}

KERNEL void far(int n, float *x) {
  // CHECK: weftc: far: the loop at {{.*}}: each waits for the one 4 before, through {{.*}}, which 4 iterations share;
  for (long i = 0; i < n; i++) x[i + 4] = x[i] * 0.5f;
}

KERNEL void uneven(int n, const float *restrict x, float *restrict y) {
  // CHECK: weftc: uneven: the loop at {{.*}} takes 1 cycle an iteration
  for (int i = 0; i < n; i++) y[i] = ((x[i] * x[i] + 1) * x[i] + 2) * x[i];
}

// Of two loops, the one that really takes longer.
KERNEL float two(int few, int many, const float *x, int *restrict y) {
  float total = 0;
  for (int i = 0; i < few; i++) total += x[i];
  // CHECK: weftc: two: the loop at bottlenecks.c:[[@LINE+1]] takes 1 cycle an iteration
  for (int i = 0; i < many; i++) y[i] = i;
  return total;
}

// The inner loop is over before its pipeline is full.
KERNEL void restarts(int rows, int columns, const int *x, int *y) {
  // CHECK: weftc: restarts: the loop at bottlenecks.c:[[@LINE+2]] takes {{.*}} through the loop at bottlenecks.c:[[@LINE+4]] (
  // CHECK-SAME: `restrict` may help
  for (int i = 0; i < rows; i++) {
    int total = 0;
    for (int j = 0; j < columns; j++) total += x[i + j];
    y[i] = total;
  }
}

KERNEL void product(int rows, int columns, const float *x, float *restrict y) {
  // CHECK: weftc: product: the loop at bottlenecks.c:[[@LINE+3]] takes 4 cycles an iteration
  for (int i = 0; i < rows; i++) {
    float total = 0;
    for (int j = 0; j < columns; j++) total += x[i * columns + j];
    y[i] = total;
  }
}

// CHECK: weftc: straight: it has no loop, and a launch takes 6 cycles: the longest chain is
// CHECK-SAME: the float multiply at bottlenecks.c:[[@LINE+1]] (3 cycles) and the float add at bottlenecks.c:[[@LINE+1]] (3 cycles)
KERNEL float straight(float a, float b, float c) { return a * b + c; }

// CHECK: weftc: brief: its loops are short, and a launch takes 15 cycles, 87% of them to fill pipelines:
// CHECK-SAME: the longest chain is {{.*}}the loop at
KERNEL void brief(int n, float *x) { for (int i = 0; i < n; i++) x[i] = x[i] * 3 + 1; }

// CHECK: weftc: unused: {{.*}} never launched
// CHECK-NOT: weftc: unused:
KERNEL void unused(int n, int *x) { for (int i = 0; i < n; i++) x[i]++; }

float floats[N + 4], more_floats[N];
int ints[N], more_ints[N];
double doubles[N];
long longs[32 * N];
unsigned char text[N + 1];

int main(void) {
  volatile int n = N, few = 2;
  volatile double sink;
  for (int i = 0; i < N; i++) text[i] = 'a' + i % 7;
  sink = sum(n, floats);
  histogram(n, text, ints);
  aliased(n, ints, more_ints);
  scale(n, ints, more_ints);
  divide(n, doubles, n);
  sink = one_bank(n, longs);
  sink = unaligned(n, (Packed *)((char *)longs + few));
  sink = length(text);
  far(n, floats);
  uneven(n, floats, more_floats);
  sink = two(n / 10, n, floats, ints);
  restarts(n / 10, few, ints, more_ints);
  product(2 * few, n / 4, floats, more_floats);
  sink = straight(n, n, n);
  brief(few, floats);
}
