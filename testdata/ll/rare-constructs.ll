; Constructs that compilers seldom emit are written so that they read back as the same text.
; RUN: weftc opt %s -o once.ll && weftc opt once.ll -o twice.ll && cmp once.ll twice.ll
; RUN: FileCheck %s < once.ll
; CHECK: thread_local(initialexec)
; CHECK: indirectbr ptr blockaddress(@f

%pair = type <{ i8, ptr }>
$c = comdat any
@p = thread_local(initialexec) global %pair <{ i8 1, ptr getelementptr (i8, ptr @v, i64 4) }>, comdat($c)
@v = constant [2 x <2 x half>] [<2 x half> splat (half 0xH3C00), <2 x half> <half 1.0, half undef>]
@a = alias i8, ptr @v
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @f, ptr null }]
declare i32 @g(ptr byval(%pair) align 8, ...) allocsize(0)
define range(i32 0, 9) i32 @f(ptr %p, <2 x i8> %w) memory(argmem: read) personality ptr @g !dbg !2 {
  %s = alloca [2 x i8], i32 2, align 1
  %x = load atomic i32, ptr %p acquire, align 4, !dbg !3, !noalias !5
  %y = call i32 @llvm.ctlz.i32(i32 %x, i1 true)
  %m = shufflevector <2 x i8> %w, <2 x i8> poison, <2 x i32> <i32 1, i32 poison>
  call void @llvm.memset.p0.i64(ptr align 1 %s, i8 0, i64 2, i1 false)
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 4) ]
  call void asm sideeffect "", "*m"(ptr elementtype(i8) %s)
  switch i32 %y, label %next [ i32 1, label %done ]
next:
  %r = invoke i32 (ptr, ...) @g(ptr %p, i32 1) to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  %c = extractvalue { ptr, i32 } %e, 1
  indirectbr ptr blockaddress(@f, %done), [label %done]
done:
  %v = phi i32 [ %r, %next ], [ %c, %pad ], [ 0, %0 ]
  ret i32 %v
}
!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(file: !1)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = distinct !DISubprogram(name: "f", file: !1, line: 1)
!3 = !DILocation(line: 2, scope: !2, inlinedAt: !4)
!4 = !DILocation(line: 3, scope: !2)
!5 = !{!6}
!6 = distinct !{!6, !7}
!7 = distinct !{!7}
