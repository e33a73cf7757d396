// A program prints the same before and after. The upper-case name is LLVM IR too.
// RUN: clang-22 -O1 -Xclang -disable-llvm-passes -S -emit-llvm %s -o - | opt-22 -S -passes=mem2reg -o in.LL
// RUN: weftc opt in.LL --inline --canonicalize --cse --emit llvm -o out.ll
// RUN: FileCheck %s --implicit-check-not=@spoil --implicit-check-not=@pick --implicit-check-not=@squares < out.ll
// RUN: clang-22 -w -x ir in.LL -o before && clang-22 -w out.ll -o after
// RUN: ./before > expected && ./after | diff - expected
// CHECK: define {{.*}} @main

int printf(const char *, ...);

struct Big { long items[5]; };

static long spoil(struct Big big, int i) {
  big.items[i % 5] += 100;
  return big.items[0] + big.items[4];
}

static float pick(int kind, float x) {
  switch (kind) {
  case 0: return x + 0.0f;
  case -1: return x * 0.1f + 0.7f;
  default: return x / 3.0f;
  }
}

static int squares(int n) {
  int all[n], sum = 0;
  for (int i = 0; i < n; i++) all[i] = i * i;
  for (int i = 0; i < n; i++) sum += all[i] * 1 + (all[i] ^ all[i]);
  return sum;
}

static int odd(int n);
static int even(int n) { return n == 0 ? 1 : odd(n - 1); }
static int odd(int n) { return n == 0 ? 0 : even(n - 1); }

int main(void) {
  struct Big big = {{1, 2, 3, 4, 5}};
  for (int i = 0; i < 7; i++)
    printf("%ld %d %d %a\n", spoil(big, i), squares(i + 1), even(i), pick(i - 2, i));
  printf("%a %a %a %ld\n", pick(0, -0.0f), pick(-1, 0.3f), pick(9, 1.0f), big.items[0]);
}
