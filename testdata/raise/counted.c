// Every loop here becomes an scf.for, in whatever shape clang leaves it, and none needs a division.
// RUN: clang-22 -O1 -fno-vectorize -fno-unroll-loops -mllvm -disable-loop-idiom-all -S -emit-llvm %s -o %t.ll
// RUN: weftc opt %t.ll --raise | FileCheck %s --implicit-check-not=scf.while --implicit-check-not=llvm.br \
// RUN:   --implicit-check-not=arith.div
#include <stddef.h>
#include <stdint.h>

// The plain case has no arithmetic on its bounds, and carries nothing but the sum.
// CHECK-LABEL: @plain
// CHECK: scf.if
// CHECK-NOT: arith.{{add|sub|max}}
// CHECK: scf.for %{{.*}} = %arg0 to %arg1 step %c3_i64 iter_args(%{{[^,]*}}) -> (f32)
float plain(long from, long to, float *a) {
  float sum = 0;
  for (long i = from; i < to; i += 3) sum += a[i];
  return sum;
}

// CHECK-LABEL: @sizes
// CHECK: scf.for unsigned %{{.*}} = %c0_i64 to %arg0 step %c1_i64 : i64
void sizes(size_t n, int *a) { for (size_t i = 0; i < n; i++) a[i] += 1; }

// The distance comes from the count, not from the addresses.
// CHECK-LABEL: @to_end
// CHECK-NOT: ptrtoint
// CHECK: scf.for
void to_end(int n, int *a) { for (int *p = a; p < a + n; p++) *p += 1; }

// CHECK-LABEL: @rows
void rows(int n, int *s, int *restrict a) { for (int i = 0; i < n; i++) for (int j = s[i]; j < s[i + 1]; j++) a[j] += i; }
void rows_unsigned(unsigned n, unsigned *s, int *restrict a) { for (unsigned i = 0; i < n; i++) for (unsigned j = s[i]; j < s[i + 1]; j++) a[j] += i; }
void rows_unequal(size_t n, uint16_t *s, int *restrict a) { for (size_t i = 0; i != n; i++) for (int j = s[i]; j != s[i + 1]; j++) a[j] += i; }
void rows_backward(int n, int *s, int *restrict a) { for (int i = n; i-- > 0;) for (int j = s[i + 1] - 1; j >= s[i]; j--) a[j] += i; }
void inclusive(int l, int h, int *a) { for (int i = l; i <= h; i++) a[i] += 1; }
void inclusive_long(long l, long h, int *a) { for (long i = l; i <= h; i++) a[i] += 1; }
void inclusive_by_two(long l, long h, int *a) { for (long i = l; i <= h; i += 2) a[i] += 1; }
void inclusive_unsigned(unsigned n, int *a) { for (unsigned i = 0; i <= n; i++) a[i] += 1; }
void inclusive_size(size_t n, int *a) { for (size_t i = 1; i <= n; i++) a[i] += 1; }
void by_four(size_t n, int *a) { for (size_t i = 0; i < n; i += 4) a[i] += 1; }
void by_two_unsigned(unsigned n, int *a) { for (unsigned i = 0; i < n; i += 2) a[i] += 1; }
void whole_fours(size_t n, int *a) { for (size_t i = 0; i + 4 <= n; i += 4) a[i] += 1; }
void whole_fours_int(int n, int *a) { for (int i = 0; i + 3 < n; i += 4) a[i] += 1; }
void fours_left(size_t n, int *a) { for (; n >= 4; n -= 4) *a++ += 1; }
void down(int n, int *a) { for (int i = n - 1; i >= 0; i--) a[i] += 1; }
void down_long(long n, long l, int *a) { for (long i = n; i > l; i--) a[i] += 1; }
void down_by_three(long n, int *a) { for (long i = n; i > 0; i -= 3) a[i] += 1; }
void down_inclusive(long n, long l, int *a) { for (long i = n; i >= l; i -= 2) a[i] += 1; }
void down_through_zero(size_t n, int *a) { for (size_t i = n - 1; i < n; i--) a[i] += 1; }
void post_decrement(size_t n, int *a) { while (n--) *a++ += 1; }
void post_decrement_int(int n, int *a) { while (n-- > 0) *a++ += 1; }
void at_least_once(int n, int *a) { int i = 0; do a[i] += 1; while (++i < n); }
void until_zero(size_t n, int *a) { do *a++ += 1; while (--n); }
void bytes(uint8_t l, uint8_t h, int *a) { for (uint8_t i = l; i != h; i++) a[i] += 1; }
void bytes_below(uint8_t n, int *a) { for (uint8_t i = 0; i < n; i++) a[i] += 1; }
void byte_against_int(int n, int *a) { for (uint8_t i = 0; i < n; i++) a[i] += 1; }
void shorts(short n, int *a) { for (short i = 0; i < n; i += 2) a[i] += 1; }
void short_against_int(int n, int *a) { for (short i = 0; i < n; i++) a[i] += 1; }
void unsigned_against_size(size_t n, int *a) { for (unsigned i = 0; i < n; i++) a[i] += 1; }
void int_against_size(size_t n, int *a) { for (int i = 0; i < n; i++) a[i] += 1; }
void strided(int n, int s, int *a) { for (int i = 0; i < n; i += s) a[i] += 1; }
void strided_unsigned(uint16_t n, uint8_t s, int *a) { for (unsigned i = 0; i < n; i += s + 1) a[i] += 1; }
void strided_down(int n, int s, int *a) { for (int i = n; i > 0; i -= s) a[i] += 1; }
void sieve(int n, int p, char *a) { for (int i = p * p; i <= n; i += p) a[i] = 0; }
void walk(int *p, int *end) { for (; p != end; p++) *p += 1; }
void walk_below(int *p, int *end) { for (; p < end; p += 2) *p += 1; }
void walk_back(int *begin, int *p) { while (p != begin) *--p += 1; }
void walk_down(int *begin, int *p) { for (; p >= begin; p--) *p += 1; }
void walk_strided(int *p, int *end, int s) { for (; p < end; p += s) *p += 1; }
void reverse(int n, int *a) { for (int i = 0, j = n - 1; i < j; i++, j--) a[i] ^= a[j]; }
void reverse_long(long i, long j, int *a) { for (; i < j; i++, j--) a[i] ^= a[j]; }
void reverse_pointers(int *p, int *q) { while (p < q) *p++ ^= *q--; }
void triangle(int n, int *a) { for (int i = 0; i < n; i++) for (int j = i + 1; j < n; j++) a[j] += a[i]; }
void tiles(int n, int *a) { for (int t = 0; t < n; t += 8) for (int i = t; i < t + 8 && i < n; i++) a[i] += t; }
void two_bounds(int n, int m, int *a) { for (int i = 0; i < n && i < m; i++) a[i] += 1; }
void skips(int n, int *a) { for (int i = 0; i < n; i++) { if (a[i] < 0) continue; a[i] /= 1; a[i] ^= 5; } }
