//! How C passes and returns complex numbers, in the terms of LLVM IR.

use weftc_core::{
    Attr, Builder, Diagnostic, FloatKind, Loc, Result, Type, TypeKind, Value, Values,
};
use weftc_llvm::{self as llvm, ArrayType, StructType};
use weftc_raise::emit::Emit;

use crate::split;

/// A platform's C calling convention.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Abi {
    /// x86-64, everywhere but on Windows.
    SystemV,
    /// AArch64's procedure call standard.
    Aapcs,
    /// Apple's variant, which packs arguments on the stack.
    Darwin,
}

/// How one parameter travels.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Passing {
    /// It is not complex.
    Unchanged,
    /// As one value of this type.
    Packed(Type),
    /// As two numbers of this type.
    Split(Type),
    /// As a pointer that is `byval` of this type.
    OnStack(Type),
}

impl Passing {
    /// The parameters that one of type `ty` becomes.
    pub(crate) fn types(self, ty: Type) -> Vec<Type> {
        match self {
            Self::Unchanged => vec![ty],
            Self::Packed(whole) => vec![whole],
            Self::Split(part) => vec![part; 2],
            Self::OnStack(_) => vec![llvm::ptr_type()],
        }
    }
}

/// How many vector registers System V has for arguments.
const SSE_REGISTERS: usize = 8;

impl Abi {
    pub(crate) fn of(triple: &str, loc: Loc) -> Result<Self> {
        let has = |words: &[&str]| {
            triple.split('-').skip(1).any(|field| words.iter().any(|word| field.starts_with(word)))
        };
        let is_foreign = has(&["win", "mingw", "cygwin", "msvc", "uefi"]);
        match triple.split('-').next() {
            Some("x86_64" | "x86_64h" | "amd64") if !is_foreign => Ok(Self::SystemV),
            Some("aarch64" | "arm64" | "arm64e") if !is_foreign => {
                Ok(if has(&["apple", "darwin", "macos", "ios"]) {
                    Self::Darwin
                } else {
                    Self::Aapcs
                })
            }
            _ => Err(Diagnostic::error(
                loc,
                format!("the C ABI of complex numbers on `{triple}` is not covered"),
            )
            .with_help("Weft knows x86-64 and AArch64, except on Windows")),
        }
    }

    /// The type in which a complex number with parts of type `part` is returned.
    pub(crate) fn result(self, part: Type) -> Type {
        match (self, part.float_kind()) {
            (Self::SystemV, Some(FloatKind::F16 | FloatKind::F32)) => llvm::vector_type(2, part),
            _ => StructType::literal(&[part; 2]),
        }
    }

    pub(crate) fn parameters(self, types: &[Type]) -> Vec<Passing> {
        let mut free = SSE_REGISTERS;
        let passing = |&ty: &Type| {
            let Some(part) = covered_part(ty) else {
                free = free.saturating_sub(sse_registers(ty));
                return Passing::Unchanged;
            };
            let (needed, in_registers) = match (self, part.float_kind()) {
                (Self::SystemV, Some(FloatKind::F16 | FloatKind::F32)) => {
                    (1, Passing::Packed(self.result(part)))
                }
                (Self::SystemV, _) => (2, Passing::Split(part)),
                _ => return Passing::Packed(ArrayType::get(2, part)),
            };
            // A number never lies half in a register, and later ones may take what it leaves.
            let Some(left) = free.checked_sub(needed) else {
                return Passing::OnStack(StructType::literal(&[part; 2]));
            };
            free = left;
            in_registers
        };
        types.iter().map(passing).collect()
    }
}

/// The part of a `complex<T>` whose place in a call is known here.
pub(crate) fn covered_part(ty: Type) -> Option<Type> {
    let TypeKind::Complex(part) = *ty.kind() else { return None };
    matches!(part.float_kind()?, FloatKind::F16 | FloatKind::F32 | FloatKind::F64).then_some(part)
}

/// The vector registers that LLVM gives an argument on x86-64.
fn sse_registers(ty: Type) -> usize {
    if let Some(structure) = StructType::of(ty) {
        structure.fields().map(sse_registers).fold(0, usize::saturating_add)
    } else if let Some(array) = ArrayType::of(ty) {
        sse_registers(array.element).saturating_mul(array.length as usize)
    } else {
        let is_float = ty.float_kind().is_some_and(|kind| kind.name() != "f80");
        usize::from(is_float || llvm::fixed_vector(ty).is_some())
    }
}

/// The type of both floats in a `complex<T>`, `<2 x T>`, `[2 x T]` or `{T, T}`.
pub fn part_of(ty: Type) -> Option<Type> {
    let array = ArrayType::of(ty).map(|array| (array.length, array.element));
    let part = match (ty.kind(), array.or_else(|| llvm::fixed_vector(ty))) {
        (&TypeKind::Complex(part), _) | (_, Some((2, part))) => part,
        _ => match StructType::of(ty)?.fields().collect::<Vec<_>>()[..] {
            [first, second] if first == second => first,
            _ => return None,
        },
    };
    part.float_kind().map(|_| part)
}

/// The real and imaginary part of a value whose type has a [`part_of`].
pub(crate) fn unpack(b: &mut Builder, value: Value) -> [Value; 2] {
    let ty = value.ty(b.ir);
    if let TypeKind::Complex(_) = ty.kind() {
        return split::parts(b, value);
    }
    let part = part_of(ty).expect("the value holds two floats");
    [0, 1].map(|index| match ty.kind() {
        TypeKind::Vector { .. } => {
            let lane = b.int(index, Type::int(32));
            b.value(llvm::ExtractElement::build().operands([value, lane]).result(part))
        }
        _ => {
            let op = llvm::ExtractValue::build().operands([value]).result(part);
            b.value(op.attr("position", Attr::int_array(64, [index])))
        }
    })
}

/// The inverse of [`unpack`].
pub(crate) fn pack(b: &mut Builder, parts: [Value; 2], ty: Type) -> Value {
    if let TypeKind::Complex(_) = ty.kind() {
        return split::join(b, parts);
    }
    let empty = b.value(llvm::Poison::build().result(ty));
    (0..).zip(parts).fold(empty, |whole, (index, part)| {
        let op = match llvm::fixed_vector(ty) {
            Some(_) => {
                llvm::InsertElement::build().operands([whole, part, b.int(index, Type::int(32))])
            }
            None => llvm::InsertValue::build()
                .operands([whole, part])
                .attr("position", Attr::int_array(64, [index])),
        };
        b.value(op.result(ty))
    })
}

/// A call's arguments, with each pair of floats taken apart.
pub(crate) fn scalars(b: &mut Builder, values: &[Value]) -> Values {
    let mut scalars = Values::new();
    for &value in values {
        match part_of(value.ty(b.ir)) {
            Some(_) => scalars.extend(unpack(b, value)),
            None => scalars.push(value),
        }
    }
    scalars
}
