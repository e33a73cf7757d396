//! The laws of each field on seeded random values, and substitution against inference.

use num_bigint::BigInt;
use weftc_core::{Attr, Name, ParseOptions, Program, Type, parse};
use weftc_llzk::{
    Bindings, Constant, FeltType, FieldOp, FieldOp::*, Fields, Fold, infer, is_concrete,
    substitute, unify,
};

const FIELDS: [&str; 6] =
    ["bn254", "grumpkin", "goldilocks", "mersenne31", "koalabear", "babybear"];

fn read(text: &str) -> Program {
    parse("test".into(), text.as_bytes(), &ParseOptions::default()).unwrap()
}

/// Pairs of elements, many of them near zero, a machine word or the prime.
fn pairs(prime: &BigInt) -> Vec<[BigInt; 2]> {
    let mut rng = fastrand::Rng::with_seed(9);
    let mut element = || {
        let value = match rng.u8(..5) {
            0 => BigInt::from(rng.u8(..70)),
            1 => prime - rng.u8(..4),
            2 => BigInt::from(u64::MAX) + rng.i8(-2..3),
            3 => BigInt::from(rng.u64(..)),
            _ => (BigInt::from(rng.u128(..)) << 128) + rng.u128(..),
        };
        value % prime
    };
    (0..100).map(|_| [element(), element()]).collect()
}

#[test]
fn each_field_keeps_its_laws() {
    for name in FIELDS {
        let field = Fields::default().named(name).unwrap();
        let one = |op, a: &BigInt| field.apply(op, std::slice::from_ref(a)).unwrap();
        let two = |op, a: &BigInt, b: &BigInt| field.apply(op, &[a.clone(), b.clone()]).unwrap();
        let (prime, zero) = (field.prime(), BigInt::ZERO);
        for [a, b] in &pairs(prime) {
            assert_eq!(two(Add, &two(Sub, a, b), b), *a);
            assert_eq!(two(Add, a, &one(Neg, a)), zero);
            assert_eq!(two(Mul, a, &(b + 1)), two(Add, &two(Mul, a, b), a));
            assert_eq!(two(Pow, a, &(prime - 1)), BigInt::from(*a != zero));
            assert_eq!(two(Add, &two(BitAnd, a, b), &two(BitOr, a, b)), two(Add, a, b));
            assert_eq!(two(Add, &two(BitXor, a, b), &two(BitAnd, a, b)), two(BitOr, a, b));
            assert_eq!(two(Add, a, &one(BitNot, a)), one(BitNot, &zero));
            let count = u16::try_from(b % 300).unwrap();
            assert_eq!(two(Shl, a, &count.into()), (a << count) % prime);
            assert_eq!(two(Shr, a, &count.into()), a >> count);
            if *b == zero {
                assert_eq!(field.apply(Div, &[a.clone(), b.clone()]), None);
                continue;
            }
            assert_eq!(two(Mul, &two(Div, a, b), b), *a);
            assert_eq!(two(Mul, &one(Inv, b), b), BigInt::from(1));
            assert_eq!(two(UIntDiv, a, b) * b + two(UMod, a, b), *a);
            assert_eq!(two(Add, &two(Mul, &two(SIntDiv, a, b), b), &two(SMod, a, b)), *a);
            assert_eq!(two(SMod, &one(Neg, a), b), one(Neg, &two(SMod, a, b)));
        }
    }
}

#[test]
fn folds_on_words_equal_the_definition() {
    let binary = "add sub mul uintdiv umod bit_and bit_or bit_xor shl shr".split(' ');
    let ops: String = binary.map(|op| format!("%{op} = felt.{op} %a, %a\n")).collect();
    let program = read(&format!("%a = llzk.nondet : !felt.type\n{ops}%neg = felt.neg %a"));
    let (ir, fields) = (&program.ir, &Fields::default());
    for name in FIELDS {
        let (field, ty) = (fields.named(name).unwrap(), FeltType { field: Some(name) }.ty());
        let felt = |value: BigInt| Constant::Felt { value: value.into(), ty };
        for pair in pairs(field.prime()) {
            for op in program.body().ops(ir).skip(1) {
                let count = op.operand_count(ir);
                let expected = field.apply(FieldOp::of(op, ir).unwrap(), &pair[..count]);
                let fold = Fold::of(op, ir, fields).unwrap();
                let actual = fold.apply(&pair.clone().map(felt)[..count], fields);
                assert_eq!(actual.ok(), expected.map(felt), "{:?} of {pair:?}", op.def(ir));
            }
        }
    }
}

fn ty(text: &str) -> Type {
    let program = read(&format!("%a = llzk.nondet : {text}"));
    program.body().first_op(&program.ir).unwrap().result(&program.ir, 0).ty(&program.ir)
}

#[test]
fn substitution_undoes_inference() {
    for (pattern, actual) in [
        ("!array.type<@N,@N x !poly.tvar<@E>>", "!array.type<2,2 x i1>"),
        ("!array.type<@N x !poly.tvar<@E>>", "!array.type<2,3,4 x i1>"),
        (
            "!pod.type<[@a: !struct.type<@S<[@E, !poly.tvar<@E>, @N]>>]>",
            "!pod.type<[@a: !struct.type<@S<[index, index, -1]>>]>",
        ),
    ] {
        let (pattern, actual, mut bindings) = (ty(pattern), ty(actual), Bindings::default());
        assert!(infer(pattern, actual, &mut bindings), "{pattern}");
        assert_eq!(substitute(pattern, &bindings), actual);
        assert!(is_concrete(Attr::ty(actual)) && !is_concrete(Attr::ty(pattern)));
    }
}

#[test]
fn inference_needs_one_value_for_a_parameter() {
    let square = ty("!array.type<@N,@N x i1>");
    assert!(!infer(square, ty("!array.type<2,3 x i1>"), &mut Bindings::default()));
    let mut bindings = Bindings::default();
    assert!(infer(square, ty("!array.type<@M,3 x i1>"), &mut bindings));
    assert_eq!(bindings[&Name::new("N")].as_int(), Some(3));
}

#[test]
fn a_clone_unifies_with_its_source_alone() {
    let clone = ty("!struct.type<@S__spec_1>");
    assert!(unify(clone, ty("!struct.type<@T::@S<[affine_map<(i) -> (i)>]>>")));
    assert!(!unify(clone, ty("!struct.type<@S__spec_2>")));
    assert!(!unify(clone, ty("!struct.type<@R>")));
}
