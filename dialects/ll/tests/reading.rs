//! What only shows through the library: layouts, initial bytes and policies.

use weftc_core::{Name, Program, Result};
use weftc_llvm::{DataLayout, Func, Gep, Global, InitialImage, Relocation, has_floating_policy};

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

fn image_of(global: &str) -> Result<InitialImage> {
    let program = weftc_core::parse("test.mlir".into(), global.as_bytes(), &Default::default())?;
    weftc_core::verify(&program.ir, *program.module)?;
    let global = program.symbols()[0].cast::<Global>(&program.ir).unwrap();
    global.initial_image(&program.ir, &DataLayout::default())
}

#[test]
fn vectors_in_an_array_keep_their_padding() {
    let image = image_of(
        "llvm.mlir.global @g(dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi8>)
           : !llvm.array<2 x vector<3xi8>>",
    );
    assert_eq!(image.unwrap().bytes, [1, 2, 3, 0, 4, 5, 6, 0]);
}

#[test]
fn lanes_that_share_a_byte_are_refused() {
    assert!(image_of("llvm.mlir.global @g(dense<true> : vector<8xi1>) : vector<8xi1>").is_err());
}

#[test]
fn an_overwritten_address_is_not_relocated() {
    let image = image_of(
        "llvm.mlir.global @g() : !llvm.array<1 x ptr> {
           %own = llvm.mlir.addressof @g : !llvm.ptr
           %null = llvm.mlir.zero : !llvm.ptr
           %0 = llvm.mlir.undef : !llvm.array<1 x ptr>
           %1 = llvm.insertvalue %own, %0[0] : !llvm.array<1 x ptr>
           %2 = llvm.insertvalue %null, %1[0] : !llvm.array<1 x ptr>
           llvm.return %2 : !llvm.array<1 x ptr>
         }",
    );
    assert_eq!(image.unwrap(), InitialImage { bytes: vec![0; 8], relocations: vec![] });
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
