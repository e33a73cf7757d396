// The barrier and the sign fix keep clang's bits on this machine, for every f16.
// RUN: clang-22 -O1 -ffp-contract=off -DKERNELS -S -emit-llvm %s -o %t.ll
// RUN: weftc opt %t.ll --classify-f16-narrowing -o %t.weft.ll
// RUN: FileCheck %s < %t.weft.ll
// RUN: clang-22 -O1 -ffp-contract=off %s %t.ll -o %t.clang && %t.clang > %t.expected
// RUN: clang-22 -O2 -ffp-contract=off %s %t.weft.ll -o %t.weft && %t.weft | diff %t.expected -

#ifdef KERNELS
// CHECK-LABEL: @scale(
// CHECK: xor i32
_Float16 scale(_Float16 h, signed char by) { return (_Float16)((float)h * (float)by); }

// CHECK-LABEL: @gain(
// CHECK: @llvm.arithmetic.fence.f32
_Float16 gain(_Float16 h) { return (_Float16)((float)h * 1.1f); }
#else
#include <stdio.h>

_Float16 scale(_Float16, signed char), gain(_Float16);

static unsigned bits(_Float16 h) { return h != h ? 0x7e00 : __builtin_bit_cast(unsigned short, h); }

int main(void) {
  for (int i = 0; i < 65536; i++) {
    _Float16 h = __builtin_bit_cast(_Float16, (unsigned short)i);
    printf("%x %x %x %x\n", bits(gain(h)), bits(scale(h, 0)), bits(scale(h, -3)), bits(scale(h, 127)));
  }
}
#endif
