// No two accesses here can conflict between iterations, so no order goes round a loop.
// RUN: clang-22 -O1 -fno-vectorize -fno-unroll-loops -mllvm -disable-loop-idiom-all -S -emit-llvm %s -o %t.ll
// RUN: weftc opt %t.ll -p 'raise,ownership{kernel=in_place kernel=ahead kernel=parity kernel=fields kernel=rows kernel=columns kernel=halves kernel=wrapping kernel=walk kernel=table kernel=types kernel=globals kernel=scatter},to-dataflow' \
// RUN:   | FileCheck %s --implicit-check-not=dataflow.carry
// CHECK-COUNT-13: dataflow.launch

void in_place(int n, float *a) {
  for (int i = 0; i < n; i++) a[i] += 2;
}

void ahead(int n, int *a) {
  for (int i = 0; i < n; i++) a[i] = a[i + 3] * 5;
}

void parity(int n, int *a, int *restrict key) {
  for (int i = 0; i < n; i++) a[2 * i] = a[2 * key[i] + 1];
}

struct Pair { int x, y; };
void fields(int n, struct Pair *p) {
  for (int i = 0; i < n; i++) p[i].x = p[n - i].y;
}

void rows(int m, int n, int *a) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) a[i * n + j] *= 3;
}

void columns(int n, int a[][20]) {
  for (int j = 0; j < 20; j++)
    for (int i = 0; i < n; i++) a[i][j] *= 3;
}

void halves(int half, int *a) {
  for (int k = 0; k < half; k++) {
    int low = a[k], high = a[k + half];
    a[k] = low + high;
    a[k + half] = low - high;
  }
}

void wrapping(unsigned n, unsigned offset, int *a) {
  for (unsigned i = 0; i < n; i++) a[offset + i] *= 3;
}

void walk(char *p, char *end) {
  for (; p != end; p++) *p ^= 32;
}

static const int primes[] = {2, 3, 5, 7};
void table(int n, int *a) {
  for (int i = 0; i < n; i++) a[i] = primes[a[i] & 3];
}

void types(int n, const int *from, float *to) {
  for (int i = 0; i < n; i++) to[i] = from[i];
}

int first[64], second[64];
void globals(int n) {
  for (int i = 0; i < n; i++) first[i] = second[n - i];
}

void scatter(int n, const int *restrict where, int *a) {
  for (int i = 0; i < n; i++) a[where[i]] = i;
}
