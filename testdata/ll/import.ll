; What the reader makes of LLVM IR. Without line tables, an op's location is its place here.
; RUN: weftc opt %s | FileCheck %s
; RUN: weftc opt %s --mlir-print-debuginfo | FileCheck %s --check-prefix=PLACE
; RUN: weftc opt %s | mlir-opt-22 -o /dev/null
; RUN: weftc opt %s --emit llvm | llvm-as-22 -o /dev/null
; A byte order mark and other line endings change nothing.
; RUN: tr '\n' '\r' < %s > cr.ll && weftc opt cr.ll | diff - <(weftc opt %s)
; RUN: (printf '\xef\xbb\xbf'; sed 's/$/\r/' %s) > windows.ll && weftc opt windows.ll | diff - <(weftc opt %s)

; CHECK: @table(dense<{{\[}}[1, 2], [0, 0]]> : tensor<2x2xi16>)
@table = constant [2 x [2 x i16]] [[2 x i16] [i16 1, i16 2], [2 x i16] zeroinitializer]
; CHECK: @zeros(dense<0.000000e+00> : tensor<1000000000xf64>)
@zeros = global [1000000000 x double] zeroinitializer
; CHECK: @text("a\00")
@text = private constant [2 x i8] c"a\00"

; CHECK-LABEL: llvm.func @sum(%arg0: !llvm.ptr {llvm.noalias, llvm.nocapture}, %arg1: i64) -> f32
; CHECK-SAME: passthrough = ["nofree"], target_cpu = "x86-64"
define float @sum(ptr noalias captures(none) %p, i64 %n) #0 {
entry:
  br label %loop
; CHECK: ^bb1(%[[I:.*]]: i64, %[[TOTAL:.*]]: f32):
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi float [ 0.0, %entry ], [ %more, %loop ]
  ; CHECK: llvm.getelementptr inbounds|nuw %arg0[%[[I]], 1]
  ; PLACE: import.ll":[[@LINE+1]]:3
  %at = getelementptr inbounds nuw { i8, float }, ptr %p, i64 %i, i32 1
  ; CHECK: llvm.load {{.*}} tbaa = [
  %x = load float, ptr %at, align 4, !tbaa !0
  ; CHECK: llvm.intr.fmuladd({{.*}}, %[[TOTAL]]) {fastmathFlags = #llvm.fastmath<nnan, contract>}
  %more = call contract nnan float @llvm.fmuladd.f32(float %x, float %x, float %total)
  ; CHECK: llvm.add {{.*}} overflow<nsw, nuw>
  %next = add nuw nsw i64 %i, 1
  %done = icmp samesign uge i64 %next, %n
  ; CHECK: llvm.cond_br {{.*}} {loop_annotation =
  br i1 %done, label %exit, label %loop, !llvm.loop !3
exit:
  ret float %more
}

; A call under another type goes through the function's address.
; CHECK-LABEL: @unprototyped
; CHECK: %[[F:.*]] = llvm.mlir.addressof @later
; CHECK: llvm.call %[[F]](
; CHECK: llvm.call_intrinsic "llvm.readcyclecounter"()
define i64 @unprototyped() {
  call i32 @later(i32 1)
  call i64 @llvm.readcyclecounter()
  ret i64 %2
}
declare i32 @later()

; CHECK-LABEL: @result_on_an_edge
; CHECK: %[[R:.*]] = llvm.invoke @later() to ^[[EDGE:.*]] unwind
; CHECK: ^[[EDGE]]:
; CHECK-NEXT: llvm.br ^{{.*}}(%[[R]] : i32)
define i32 @result_on_an_edge() personality ptr @later {
entry:
  %r = invoke i32 @later() to label %join unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  br label %join
join:
  %v = phi i32 [ %r, %entry ], [ -1, %pad ]
  ret i32 %v
}

attributes #0 = { nofree nounwind "target-cpu"="x86-64" }
!0 = !{!1, !1, i64 0}
!1 = !{!"float", !2, i64 0}
!2 = !{!"root"}
!3 = distinct !{!3, !4}
!4 = !{!"llvm.loop.mustprogress"}
