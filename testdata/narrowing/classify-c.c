// The classes are the same before and after raising.
// RUN: clang-22 -O1 -fno-unroll-loops -fno-vectorize -S -emit-llvm %s -o %t.ll
// RUN: weftc opt %t.ll --classify-f16-narrowing | FileCheck %s
// RUN: weftc opt %t.ll --raise --classify-f16-narrowing | FileCheck %s

// CHECK-LABEL: @ramp
// CHECK: weft.narrowing = "signed_product"
void ramp(const _Float16 *h, _Float16 *out) {
  for (int i = 0; i < 5000; i++) out[i] = (_Float16)((float)h[i] * (float)i);
}

// CHECK-LABEL: @long_ramp
// CHECK: weft.narrowing = "barrier"
void long_ramp(const _Float16 *h, _Float16 *out) {
  for (int i = 0; i < 9000; i++) out[i] = (_Float16)((float)h[i] * (float)i);
}

// CHECK-LABEL: @convert
// CHECK: weft.narrowing = "plain"
void convert(int n, const float *in, _Float16 *out) {
  for (int i = 0; i < n; i++) out[i] = (_Float16)in[i];
}

// CHECK-LABEL: @in_place
// CHECK: weft.narrowing = "barrier"
_Float16 in_place(float *data, int i, int j) {
  data[i] *= 1.1f;
  return (_Float16)data[j];
}
