// Each way in which the C ABI passes a value goes through the launch stub.
// RUN: clang-22 -O1 -ffp-contract=off %s -o native && ./native > expected
// RUN: for kernel in pair big point bits mixed narrow; do \
// RUN:   weftc run %s --kernel $kernel --shape split --check -q | cmp - expected || exit 1; done
#include <stdbool.h>
#include <stdio.h>

struct pair { long a, b; };
struct big { long v[5]; };
struct point { float x, y; };
struct mixed { double d; int i; };

struct pair pair(struct pair p) { return (struct pair){p.b - p.a, p.a * 3}; }
struct point point(struct point p) { return (struct point){p.y * 2, p.x + p.y}; }
unsigned long bits(struct point p) { return (union { struct point p; unsigned long u; }){p}.u; }
struct mixed mixed(struct mixed m) { return (struct mixed){m.d + m.i, -m.i}; }
signed char narrow(signed char c, unsigned short s, bool negate) { return negate ? -c : s; }

struct big big(struct big in) {
  struct big out;
  for (int i = 0; i < 5; i++) out.v[i] = in.v[4 - i]++;
  return out;
}

int main(void) {
  struct pair a = pair((struct pair){5, -9});
  struct big in = {{1, 2, 3, 4, 5}}, b = big(in);
  struct point c = point((struct point){1.5f, -4});
  printf("%lx\n", bits(c));
  struct mixed d = mixed((struct mixed){0.25, 7});
  printf("%ld %ld, %ld %ld %ld, %g %g, %g %d, %d %d\n", a.a, a.b, b.v[0], b.v[4], in.v[0], c.x, c.y,
         d.d, d.i, narrow(100, 1, true), narrow(1, 65535, false));
}
