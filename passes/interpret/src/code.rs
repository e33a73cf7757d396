//! The register form. Every register is one word of a function's frame.

use weftc_complex_lowering::Routine;
use weftc_core::{
    Diagnostic, Loc, Name, OpDef,
    eval::{Computation, Scalar},
};
use weftc_sfu::Reference;

use crate::special::UnitOp;

pub(crate) type Reg = u32;

/// An index into [`Function::labels`].
pub(crate) type Label = u32;

/// Always holds 0.
pub(crate) const ZERO: Reg = 0;

pub(crate) struct Function {
    pub(crate) name: Name,
    pub(crate) loc: Loc,
    pub(crate) parameters: Vec<(Reg, Scalar)>,
    /// The registers on entry, constants included.
    pub(crate) frame: Vec<u64>,
    pub(crate) code: Vec<Instruction>,
    /// The op that each instruction came from.
    pub(crate) origins: Vec<(&'static OpDef, Loc)>,
    /// Where each label is in the code.
    pub(crate) labels: Vec<u32>,
}

pub(crate) enum Instruction {
    Compute {
        to: Reg,
        operands: [Reg; 3],
        computation: Computation,
    },
    Reference {
        to: Reg,
        operands: [Reg; 2],
        reference: Reference,
    },
    /// The host sees each evaluation, and gives its result.
    Unit {
        to: Reg,
        operands: [Reg; 2],
        op: Box<UnitOp>,
    },
    Move {
        to: Reg,
        from: Reg,
    },
    /// `base + index * stride`, with `index` sign-extended from `ty`.
    Index {
        to: Reg,
        base: Reg,
        index: Reg,
        stride: Reg,
        ty: Scalar,
    },
    /// Traps unless `index < size`.
    CheckIndex {
        index: Reg,
        size: Reg,
    },
    /// Sets three registers from `to`: the low half, the high half and whether it overflowed.
    Extended {
        to: Reg,
        operands: [Reg; 2],
        operator: Operator,
        ty: Integer,
    },

    Load {
        to: Reg,
        address: Reg,
        offset: u64,
        ty: Scalar,
    },
    Store {
        from: Reg,
        address: Reg,
        offset: u64,
        ty: Scalar,
    },
    /// The ranges may overlap.
    Copy {
        target: Reg,
        source: Reg,
        bytes: Reg,
    },
    Fill {
        target: Reg,
        byte: Reg,
        bytes: Reg,
    },
    Allocate {
        to: Reg,
        count: Reg,
        size: u64,
        alignment: u64,
        storage: Storage,
    },
    Free {
        address: Reg,
    },
    SaveStack {
        to: Reg,
    },
    RestoreStack {
        from: Reg,
    },
    AddressOf {
        to: Reg,
        symbol: Name,
    },

    Jump(Label),
    JumpIfZero {
        condition: Reg,
        target: Label,
    },
    /// The cases are sorted by value.
    Switch {
        value: Reg,
        cases: Box<[(u64, Label)]>,
        default: Label,
    },
    /// Skips to `exit` if the loop has no iteration.
    EnterLoop {
        counter: Counter,
        exit: Label,
    },
    /// Steps the counter, and returns to `body` if it is still below the bound.
    RepeatLoop {
        counter: Counter,
        body: Label,
    },
    Call(Box<Call>),
    Return(Box<[Reg]>),
    Fail(Diagnostic),
}

#[derive(Clone, Copy)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Storage {
    Stack,
    Heap,
}

/// An integer type with a reading of its top bit.
#[derive(Clone, Copy)]
pub(crate) struct Integer {
    pub(crate) scalar: Scalar,
    pub(crate) is_signed: bool,
}

impl Integer {
    #[inline]
    pub(crate) fn value(self, bits: u64) -> i128 {
        if self.is_signed { self.scalar.sign_extend(bits).into() } else { bits.into() }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Counter {
    pub(crate) value: Reg,
    pub(crate) bound: Reg,
    pub(crate) step: Reg,
    pub(crate) ty: Integer,
}

pub(crate) struct Call {
    pub(crate) callee: Callee,
    pub(crate) arguments: Vec<Reg>,
    pub(crate) results: Vec<Reg>,
}

#[derive(Clone, Copy)]
pub(crate) enum Callee {
    Function(usize),
    Pointer(Reg),
    Graph(Name),
    Library(Routine),
}
