// Helpers that clang must not inline, which take and give structs, and check for overflow.
#include "../harness.h"

typedef struct { float x, y; } Point;
typedef struct { int64_t low, high; } Range;
typedef struct { int64_t weights[3]; } Filter;

KERNEL Point turn(Point p, Point by) { return (Point){p.x + by.y, p.y - by.x}; }

KERNEL Range widen(Range range, int64_t value) {
  if (value < range.low) return (Range){value, range.high};
  return (Range){range.low, value > range.high ? value : range.high};
}

KERNEL int64_t weigh(Filter filter, int at, int64_t value) {
  filter.weights[at] ^= value;
  int64_t sum;
  return __builtin_add_overflow(filter.weights[0], filter.weights[1], &sum) ? filter.weights[2] : sum;
}

KERNEL Point kernel(int n, Point start, const int64_t *values, const Filter *filter, Range *restrict out) {
  Range range = {0, 0};
  for (int i = 0; i < n; i++) {
    range = widen(range, weigh(*filter, i & 1, values[i]));
    start = turn(start, (Point){(float)i, start.y});
  }
  *out = range;
  return start;
}

int main(void) {
  static int64_t values[40];
  static Filter filter = {{INT64_MAX - 5, 77, -3}};
  static Range range;
  FILL(values, next_edgy());
  EACH_SIZE(40) {
    Point end = kernel(n, (Point){1.5f, -2.25f}, values, &filter, &range);
    SHOW(end), SHOW(range), SHOW(filter);
  }
}
