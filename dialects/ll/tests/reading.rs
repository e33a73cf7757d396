//! What only shows through the library: layouts, initial bytes and policies.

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
