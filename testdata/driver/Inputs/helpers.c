// The other file has a `count` of its own.
static int count;

int triple(int x) { return count++, 3 * x; }
int triples(void) { return count; }

int total(int n, const int *x) {
  int sum = 0;
  for (int i = 0; i < n; i++) sum += x[i];
  return sum;
}
