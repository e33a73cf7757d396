//! What can be computed, and how carefully.

use weftc_complex as complex;
use weftc_core::{OpDef, OpView};

/// How much of the floats' range an expansion is right for.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Range {
    /// All of it, with C's rules for infinities, signed zeros and branch cuts.
    Improved,
    /// Where the textbook formula neither overflows nor underflows.
    Basic,
}

/// The dialect's arithmetic, and the functions that it lacks.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Function {
    Add,
    Sub,
    Mul,
    Div,
    Neg,
    Conj,
    Abs,
    Angle,
    Sign,
    Sqrt,
    Rsqrt,
    Exp,
    Expm1,
    Log,
    Log1p,
    Pow,
    PowI,
    Sin,
    Cos,
    Tan,
    Sinh,
    Cosh,
    Tanh,
    Asin,
    Acos,
    Atan,
    Asinh,
    Acosh,
    Atanh,
    Atan2,
    Proj,
}

macro_rules! ops {
    ($($name:ident),*) => {
        const OPS: &[(Function, &OpDef)] = &[$((Function::$name, complex::$name::DEF)),*];
    };
}

ops!(
    Add, Sub, Mul, Div, Neg, Conj, Abs, Angle, Sign, Sqrt, Rsqrt, Exp, Expm1, Log, Log1p, Pow,
    PowI, Sin, Cos, Tan, Tanh, Atan2
);

impl Function {
    /// What an op of the dialect computes, unless it only moves or compares parts.
    pub fn of(def: &OpDef) -> Option<Self> {
        OPS.iter().find(|(_, own)| *own == def).map(|&(function, _)| function)
    }

    /// The op that computes it, if the dialect has one.
    pub fn op(self) -> Option<&'static OpDef> {
        OPS.iter().find(|(own, _)| *own == self).map(|&(_, def)| def)
    }
}
