//! The functions of C's library, the compiler runtime and Flang's runtime that take complex numbers.

use weftc_core::{FloatKind, Type};

use crate::{Function, abi};

/// One library function, in one width.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Routine {
    pub name: &'static str,
    pub function: Function,
    /// The type of a real or imaginary part.
    pub part: FloatKind,
    parameters: &'static [Slot],
    result: Slot,
}

/// A parameter or result of a C prototype.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Slot {
    Real,
    Complex,
    Integer(u32),
}

use Slot::{Complex, Integer, Real};

const PARTS: [FloatKind; 2] = [FloatKind::F32, FloatKind::F64];

/// The names for each of [`PARTS`], what they compute, their parameters and their result.
const TABLE: &[([&str; 2], Function, &[Slot], Slot)] = &[
    (["__mulsc3", "__muldc3"], Function::Mul, &[Real; 4], Complex),
    (["__divsc3", "__divdc3"], Function::Div, &[Real; 4], Complex),
    (["cabsf", "cabs"], Function::Abs, &[Complex], Real),
    (["cargf", "carg"], Function::Angle, &[Complex], Real),
    (["conjf", "conj"], Function::Conj, &[Complex], Complex),
    (["csqrtf", "csqrt"], Function::Sqrt, &[Complex], Complex),
    (["cexpf", "cexp"], Function::Exp, &[Complex], Complex),
    (["clogf", "clog"], Function::Log, &[Complex], Complex),
    (["cpowf", "cpow"], Function::Pow, &[Complex; 2], Complex),
    (["csinf", "csin"], Function::Sin, &[Complex], Complex),
    (["ccosf", "ccos"], Function::Cos, &[Complex], Complex),
    (["ctanf", "ctan"], Function::Tan, &[Complex], Complex),
    (["csinhf", "csinh"], Function::Sinh, &[Complex], Complex),
    (["ccoshf", "ccosh"], Function::Cosh, &[Complex], Complex),
    (["ctanhf", "ctanh"], Function::Tanh, &[Complex], Complex),
    (["casinf", "casin"], Function::Asin, &[Complex], Complex),
    (["cacosf", "cacos"], Function::Acos, &[Complex], Complex),
    (["catanf", "catan"], Function::Atan, &[Complex], Complex),
    (["casinhf", "casinh"], Function::Asinh, &[Complex], Complex),
    (["cacoshf", "cacosh"], Function::Acosh, &[Complex], Complex),
    (["catanhf", "catanh"], Function::Atanh, &[Complex], Complex),
    (["cprojf", "cproj"], Function::Proj, &[Complex], Complex),
    (["_FortranAcpowi", "_FortranAzpowi"], Function::PowI, &[Complex, Integer(32)], Complex),
    (["_FortranAcpowk", "_FortranAzpowk"], Function::PowI, &[Complex, Integer(64)], Complex),
];

impl Routine {
    fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().flat_map(|&(names, function, parameters, result)| {
            let routine = move |(name, part)| Self { name, function, part, parameters, result };
            names.into_iter().zip(PARTS).map(routine)
        })
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|routine| routine.name == name)
    }

    pub(crate) fn computing(function: Function, part: FloatKind) -> Option<Self> {
        Self::all().find(|routine| routine.function == function && routine.part == part)
    }

    /// The C prototype, with `complex<T>` for C's complex types.
    pub(crate) fn prototype(self) -> (Vec<Type>, Type) {
        let part = Type::float(self.part);
        let ty = |slot| match slot {
            Real => part,
            Complex => weftc_complex::complex_type(part),
            Integer(width) => Type::int(width),
        };
        (self.parameters.iter().copied().map(ty).collect(), ty(self.result))
    }

    /// Whether a call with these types fits the prototype, as it stands or under either ABI.
    pub fn accepts(self, arguments: &[Type], result: Type) -> bool {
        let scalars = |types: &[Type]| -> Vec<Type> {
            let each = |&ty| abi::part_of(ty).map_or(vec![ty], |part| vec![part; 2]);
            types.iter().flat_map(each).collect()
        };
        let (own_parameters, own_result) = self.prototype();
        scalars(arguments) == scalars(&own_parameters)
            && scalars(&[result]) == scalars(&[own_result])
    }
}
