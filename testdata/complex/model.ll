; Only a declared routine with its own prototype is modelled, under either platform's convention.
; RUN: weftc opt %s -p 'raise,ownership{kernel=arm},complex{range=basic}' | FileCheck %s
; CHECK-LABEL: @arm
; CHECK-NOT: llvm.call
; CHECK: math.sqrt
define double @arm([2 x double] %z) {
  %r = call double @cabs([2 x double] %z)
  ret double %r
}

; RUN: not weftc compile %s --kernel wrong --complex basic -o out 2>&1 | FileCheck %s --check-prefix=WRONG
; WRONG: it calls `cabsf`, which is external
define float @wrong(float %x) {
  %r = call float @cabsf(float %x)
  ret float %r
}

; RUN: not weftc compile %s --kernel barred --complex basic -o out 2>&1 | FileCheck %s --check-prefix=BARRED
; BARRED: it calls `cabs`, which is marked `nobuiltin`
define double @barred([2 x double] %z) {
  %r = call double @cabs([2 x double] %z) nobuiltin
  ret double %r
}

declare double @cabs([2 x double])
declare float @cabsf(float)
