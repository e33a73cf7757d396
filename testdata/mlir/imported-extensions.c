// RUN: bash %S/Inputs/survives-import.sh %s --target=x86_64-linux-gnu -march=haswell
// RUN: weftc opt imported.ll --emit llvm | llvm-as-22 -o /dev/null

struct Tagged {
  int field __attribute__((annotate("field")));
};

int annotated(struct Tagged *tagged, int x) {
  int local __attribute__((annotate("local"))) = x;
  return tagged->field + local + __builtin_annotation(x, "value");
}

void gather_where_positive(float *restrict out, float *in, int *index, int n) {
  for (int i = 0; i < n; i++)
    if (in[i] > 0) out[i] += 2 * in[index[i]];
}

int variadic(int n, ...) {
  __builtin_va_list list;
  __builtin_va_start(list, n);
  int value = __builtin_va_arg(list, int);
  __builtin_va_end(list);
  return value;
}
