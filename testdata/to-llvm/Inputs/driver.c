// Calls memrefs.mlir under MLIR's two calling conventions.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { float *allocated, *aligned; long offset, sizes[2], strides[2]; } Matrix;
typedef struct { float sum; long rows; } Sum;

void _mlir_ciface_sum(Sum *, Matrix *);
Matrix weigh(float *, float *, long, long, long, long, long, long);
long pick(long);
int branch(int, int);

void _mlir_ciface_show(Matrix *m) {
  for (long i = 0; i < m->sizes[0]; i++)
    for (long j = 0; j < m->sizes[1]; j++) printf("%g\n", m->aligned[i * m->strides[0] + j]);
}

int main(void) {
  float data[] = {1, 2, 3, 4, 5, 6};
  Sum sum;
  _mlir_ciface_sum(&sum, &(Matrix){0, data, 0, {2, 3}, {3, 1}});
  printf("sum %g rows %ld\n", sum.sum, sum.rows);
  Matrix out = weigh(0, data, 0, 2, 3, 3, 1, 2);
  printf("%ld %ld %d\n", out.offset, out.strides[1], (int)((uintptr_t)out.aligned % 64));
  _mlir_ciface_show(&out);
  free(out.allocated);
  for (int i = 0; i < 6; i++) printf("%ld %d\n", pick(i), branch(i, 4));
}
