; Each malformed module is refused with its place and cause.
; RUN: weftc opt %s --split-input-file='; ====' --verify-diagnostics

; expected-error @+1 {{expected a function, a global or another part of a module, found `defne`}}
defne void @f()
; ====
define i32 @f(i32 %x) {
  ; expected-error @+1 {{expected an instruction, found `plus`}}
  %y = plus i32 %x, 1
}
; ====
define i32 @f() {
  ; expected-error @+1 {{`%y` is not defined}}
  ret i32 %y
}
; ====
define i64 @f(i32 %x) {
  ; expected-error @+1 {{`%x` has type i32, but is used as i64}}
  ret i64 %x
}
; ====
define void @f(i32 %x) {
  ; expected-error @+1 {{this name is already defined}}
  %x = add i32 1, 2
  ret void
}
; ====
define void @f() {
  ; expected-error @+1 {{the label `%nowhere` is not defined}}
  br label %nowhere
}
; ====
define i32 @f(i1 %c) {
entry:
  ; expected-error @+1 {{a phi in a target of this branch has no value for it}}
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %v = phi i32 [ 1, %side ]
  ret i32 %v
}
; ====
define void @f() {
entry:
  ; expected-error @+1 {{nothing may branch to the entry block}}
  br label %entry
}
; ====
define void @f() {
  ; expected-error @+1 {{`@g` is not declared}}
  call void @g()
  ret void
}
; ====
@g = global i32 0
; expected-error @+1 {{`@g` is already defined}}
@g = global i32 1
; ====
; expected-error @+1 {{expected 3 members, found 2}}
@g = global [3 x i8] [i8 1, i8 2]
; ====
; expected-error @+1 {{expected a value of type f32, found `0.1`}}
@g = global float 0.1
; ====
; expected-error @+1 {{contains itself}}
%loop = type { i32, %loop }
; ====
; expected-error @+1 {{the attribute group #3 is not defined}}
declare void @f() #3
; ====
define void @f() {
  ; expected-error @+1 {{the metadata !9 is not defined}}
  ret void, !dbg !9
}
; ====
; expected-error @+1 {{`i64:0` is no data layout entry}}
target datalayout = "e-i64:0"
; ====
define float @f(float %x) {
  ; expected-error @+1 {{to be a signless integer}}
  %y = add float %x, %x
  ret float %y
}
; ====
define i32 @f() {
  ; expected-error @+1 {{returns nothing, but its function returns i32}}
  ret void
}
; ====
define void @f() {
  ; expected-error @+1 {{`asm goto` (`callbr`) is not supported}}
  callbr void asm "", "!i"() to label %a [label %a]
a:
  ret void
}
; ====
; expected-error @+1 {{this string never ends}}
@s = constant [2 x i8] c"ab
; ====
define void @f(float %x) {
  ; expected-error @+1 {{must be wider than f32}}
  %y = fpext float %x to float
  ret void
}
; ====
define void @f(i8 %x) {
  ; expected-error @+1 {{must be narrower than i8}}
  %y = trunc i8 %x to i32
  ret void
}
; ====
define void @f(double %x) {
  ; expected-error @+1 {{must be as wide as f64}}
  %y = bitcast double %x to i33
  ret void
}
; ====
define void @f(<vscale x 2 x i32> %x) {
  ; expected-error @+1 {{must be as wide as}}
  %y = bitcast <vscale x 2 x i32> %x to <2 x i32>
  ret void
}
; ====
define void @f(<2 x i32> %x) {
  ; expected-error @+1 {{must keep the shape}}
  %y = sitofp <2 x i32> %x to float
  ret void
}
