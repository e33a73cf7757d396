// RUN: clang-22 -O1 -S -emit-llvm %s -o %t.ll
// RUN: own() { weftc opt %t.ll -p "raise,ownership{kernel=\"$1\"}" | grep -E 'llvm.func|spatial_region' | grep -B1 spatial_region; }; \
// RUN:   for name in only dsp::only 'scale(float)' 'dsp::scale(int)' _ZN3dsp5scaleEf twice 'twice<long>' SAXPY blas::axpy; \
// RUN:   do own "$name"; done | FileCheck %s
// RUN: not weftc opt %t.ll --ownership=kernel=scale 2>&1 | FileCheck %s --check-prefix=AMBIGUOUS
// RUN: not weftc opt %t.ll --ownership=kernel=onyl 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: not weftc opt %t.ll --ownership=kernel=elsewhere 2>&1 | FileCheck %s --check-prefix=DECLARED
// RUN: not weftc opt %t.ll --ownership=kernel=guarded 2>&1 | FileCheck %s --check-prefix=THROWS

// CHECK-COUNT-2: @_ZN3dsp4onlyEi
// CHECK: @_ZN3dsp5scaleEf
// CHECK: @_ZN3dsp5scaleEi
// CHECK: @_ZN3dsp5scaleEf
// CHECK-COUNT-2: @_Z5twiceIlET_S0_
// CHECK: @saxpy_
// CHECK: @_QMblasPaxpy
namespace dsp {
int only(int x) { return x + 1; }
// AMBIGUOUS: `scale` names 2 functions
// AMBIGUOUS: `dsp::scale(int)` has the symbol _ZN3dsp5scaleEi
int scale(int x) { return x * 3; }
float scale(float x) { return x * 3; }
}

template <class T> T twice(T x) { return x + x; }
template long twice<long>(long);

// The symbols that flang gives an external procedure and a module procedure.
extern "C" int saxpy_(int x) { return x - 1; }
extern "C" int _QMblasPaxpy(int x) { return x - 2; }

// UNKNOWN: no function is named `onyl`
// UNKNOWN: did you mean `only`?
// DECLARED: `elsewhere` is declared, but not defined
// THROWS: `llvm.invoke` has no structured form
void elsewhere();
void guarded() { try { elsewhere(); } catch (...) {} }
