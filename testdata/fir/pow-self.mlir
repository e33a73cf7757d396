// The function of Flang's design for complex operations, in the old spelling and in today's.
// RUN: cp %s old.fir
// RUN: flang-22 -fc1 -emit-fir %S/Inputs/pow_self.f90 -o new.fir
// RUN: weftc opt old.fir | FileCheck %s --check-prefix=SAME
// RUN: weftc opt old.fir --convert-fir-to-complex | FileCheck %s
// RUN: for f in old new; do \
// RUN:   weftc opt $f.fir --convert-fir-to-complex --convert-complex-to-libm -o $f.ll && \
// RUN:   clang-22 -w $f.ll %S/Inputs/pow_self.c -lm -o $f && ./$f && \
// RUN:   weftc run $f.fir --entry pow_self --arg 1.5+2j --on source -q && \
// RUN:   weftc run $f.fir --entry _QPpow_self --arg '(1.5,2)' --on source -q && \
// RUN:   weftc run $f.fir --entry pow_self --arg 1.5+2j --complex improved --max-ulp 1 \
// RUN:     --fabric large --search off --check -q || exit 1; \
// RUN: done | FileCheck %s --check-prefix=VALUE
// RUN: not weftc run new.fir --entry pow_self --arg 1 2>&1 | grep -e "--complex improved"

// SAME: func.func @_QPpow_self(%arg0: !fir.ref<!fir.complex<4>>) -> !fir.complex<4>
// SAME: fir.alloca !fir.complex<4>
// SAME: fir.convert %1 : (!fir.complex<4>) -> complex<f32>

// CHECK: func.func @_QPpow_self(%arg0: !llvm.ptr {fir.pointee = complex<f32>}) -> complex<f32>
// CHECK-NOT: alloca
// CHECK: %[[POWER:.*]] = complex.pow
// CHECK-NEXT: return %[[POWER]]

// VALUE-COUNT-8: (-0.61661{{[0-9]*}}, -0.05063{{[0-9]*}})

func.func @_QPpow_self(%arg0: !fir.ref<!fir.complex<4>>) -> !fir.complex<4> {
  %0 = fir.alloca !fir.complex<4>
  %1 = fir.load %arg0 : !fir.ref<!fir.complex<4>>
  %2 = fir.load %arg0 : !fir.ref<!fir.complex<4>>
  %3 = fir.convert %1 : (!fir.complex<4>) -> complex<f32>
  %4 = fir.convert %2 : (!fir.complex<4>) -> complex<f32>
  %5 = complex.pow %3, %4 : complex<f32>
  %6 = fir.convert %5 : (complex<f32>) -> !fir.complex<4>
  fir.store %6 to %0 : !fir.ref<!fir.complex<4>>
  %7 = fir.load %0 : !fir.ref<!fir.complex<4>>
  return %7 : !fir.complex<4>
}
