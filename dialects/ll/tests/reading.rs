//! What only shows through the library: layouts, initial bytes, and damaged input.

use weftc_core::{Name, Program};
use weftc_llvm::{DataLayout, Func, Gep, Global, Relocation, has_floating_policy};

fn read(text: &str) -> Program {
    weftc_ll::read("test.ll".into(), text.as_bytes()).unwrap()
}

#[test]
fn layouts_equal_those_of_c() {
    #[repr(C)]
    struct Inner(u16, [u8; 3]);
    #[repr(C)]
    struct Outer(u8, f64, [Inner; 4], u128);
    let program = read(
        "%inner = type { i16, [3 x i8] }
         %outer = type { i8, double, [4 x %inner], i128 }
         define ptr @f(ptr %p, i64 %i, i32 %j) {
           %q = getelementptr %outer, ptr %p, i64 %i, i32 2, i32 %j, i32 1, i64 -1
           ret ptr %q
         }",
    );
    let ir = &program.ir;
    let gep = program.module.descendants(ir).into_iter().find_map(|op| op.cast::<Gep>(ir)).unwrap();
    let (bytes, steps) = gep.offsets(ir, &DataLayout::of(&program).unwrap()).unwrap();
    assert_eq!(bytes as usize, std::mem::offset_of!(Outer, 2) + std::mem::offset_of!(Inner, 1) - 1);
    let steps: Vec<usize> = steps.iter().map(|&(_, step)| step as usize).collect();
    assert_eq!(steps, [size_of::<Outer>(), size_of::<Inner>()]);
}

#[test]
fn initial_bytes() {
    let program = read(
        "@g = global { i8, [2 x i16], ptr, <{ i8, float }> } { i8 -1, [2 x i16] [i16 1, i16 513],
           ptr getelementptr (i32, ptr @g, i64 3), <{ i8, float }> <{ i8 7, float 1.0 }> }",
    );
    let global = program.symbols()[0].cast::<Global>(&program.ir).unwrap();
    let image = global.initial_image(&program.ir, &DataLayout::default()).unwrap();
    assert_eq!(image.bytes[..8], [255, 0, 1, 0, 1, 2, 0, 0]);
    assert_eq!(image.bytes[16..], [7, 0, 0, 0x80, 0x3f, 0, 0, 0]);
    assert_eq!(image.relocations, [Relocation { offset: 8, symbol: Name::new("g"), addend: 12 }]);
}

#[test]
fn floating_policies() {
    for (attributes, expected) in [
        (
            r#"nofree "no-trapping-math"="true" "target-features"="+fma" "frame-pointer"="all""#,
            false,
        ),
        (r#""denormal-fp-math"="ieee,ieee" "no-nans-fp-math"="true" "fp-contract"="off""#, false),
        (r#""denormal-fp-math-f32"="preserve-sign,preserve-sign""#, true),
        (r#""no-signed-zeros-fp-math"="true""#, true),
        (r#""no-trapping-math"="false""#, true),
        (r#""reciprocal-estimates"="all""#, true),
        (r#""unheard-of""#, true),
        ("strictfp", true),
    ] {
        let program = read(&format!("declare void @f() {attributes}"));
        let func = program.symbols()[0].cast::<Func>(&program.ir).unwrap();
        assert_eq!(has_floating_policy(&program.ir, *func), expected, "{attributes}");
    }
}

#[test]
fn deep_nesting_is_refused() {
    let chain: String = (1..5000).map(|n| format!("%t{n} = type {{ %t{} }}\n", n - 1)).collect();
    for text in [
        format!("@g = external global {}", "[1 x ".repeat(100_000)),
        format!("%t0 = type i8\n{chain}"),
        format!("@g = global i64 {}1{}", "add (i64 1, i64 ".repeat(2000), ")".repeat(2000)),
    ] {
        let error = weftc_ll::read("test.ll".into(), text.as_bytes()).err().unwrap();
        assert!(error.message().contains("nests more than"), "{error}");
    }
}

const SAMPLE: &str = r#"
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
"#;

fn read_verify_write(text: &str) -> weftc_core::Result<String> {
    let program = weftc_ll::read("test.ll".into(), text.as_bytes())?;
    weftc_core::verify(&program.ir, *program.module)?;
    weftc_ll::write(&program)
}

#[test]
fn damaged_text_is_refused_or_written() {
    let written = read_verify_write(SAMPLE).unwrap();
    assert_eq!(read_verify_write(&written).unwrap(), written);
    let words: Vec<&str> = SAMPLE.split_inclusive([' ', ',', '(', ')', '\n']).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for _ in 0..1000 {
        let mut damaged = words.clone();
        let at = random.usize(..words.len());
        match random.u8(..8) {
            0 => damaged.truncate(at),
            1 | 2 => damaged[at] = "",
            _ => damaged[at] = words[random.usize(..words.len())],
        }
        accepted += usize::from(read_verify_write(&damaged.concat()).is_ok());
    }
    assert!((30..970).contains(&accepted), "{accepted} were accepted");
}
