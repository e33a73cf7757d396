; RUN: WEFT_CLANG=absent weftc run %s --entry weigh --arg %S/Inputs/floats.npy --arg 3 --check -q | FileCheck %s
; CHECK: 2.0
; RUN: not weftc run %s --entry weigh --arg %S/Inputs/matrix.npy --arg 3 2>&1 | FileCheck %s --check-prefix=TYPE
; TYPE: its elements are f32, but `{{.*}}matrix.npy` holds int32
; RUN: not weftc run %s --entry weigh --arg null --arg 0 2>&1 | FileCheck %s --check-prefix=NULL
; NULL: load from the wild address 0x0

@weights = private constant [4 x float] [float 4.0, float 2.0, float 1.0, float 0.5]

define float @weigh(ptr %x, i64 %i) {
  %x.i = getelementptr float, ptr %x, i64 %i
  %weight.i = getelementptr [4 x float], ptr @weights, i64 0, i64 %i
  %value = load float, ptr %x.i
  %weight = load float, ptr %weight.i
  %product = fmul float %value, %weight
  ret float %product
}
