//! A function as flat code over numbered registers, with its symbols resolved.

use weftc_core::{Attr, Diagnostic, Loc, Name, Op, Type, eval::Scalar};
use weftc_llzk::Fold;

use crate::value::Value;

pub(crate) type Register = usize;
/// An index into [`Code::labels`].
pub(crate) type Label = usize;

/// The arguments arrive in the first registers.
#[derive(Default)]
pub(crate) struct Code {
    pub instructions: Vec<Instruction>,
    pub labels: Vec<usize>,
    pub registers: usize,
}

pub(crate) struct Instruction {
    pub action: Action,
    pub operands: Vec<Register>,
    pub results: Vec<Register>,
    pub loc: Loc,
}

/// Types are as the source spells them, so one [`Code`] serves every instance of a template.
pub(crate) enum Action {
    /// Assigns all results at once.
    Move,
    Jump(Label),
    /// Jumps if the operand has these bits.
    JumpIf(u64, Label),
    /// On a counter, a bound and a step: jumps if the loop has no iteration.
    EnterLoop(Counter, Label),
    /// On the same: advances the counter, and jumps if the loop has another iteration.
    RepeatLoop(Counter, Label),
    Call(Box<Call>),
    Return,
    /// What cannot be evaluated is an error only once it is reached.
    Fail(Diagnostic),
    Assert(Option<&'static str>),
    ConstrainEqual,
    ConstrainIn,
    /// Writes at the indices between the first operand and the last.
    WriteElement,
    WriteRecord(Name),
    WriteGlobal(Op),
    Compute(Expression),
}

/// An action with one result.
pub(crate) enum Expression {
    Constant(Value),
    /// Scalar arithmetic, and the steps that it counts as.
    Fold(Fold, u64),
    /// A cast to a felt whose type is a variable.
    FoldAs(Fold, Type),
    Select,
    ReadConst(Name, Type),
    ReadGlobal(Op),
    /// A zero, with these records set from the first operands. The others feed affine maps.
    New {
        ty: Type,
        records: Vec<Name>,
        map_inputs: Vec<usize>,
    },
    ArrayOf(Type),
    ReadElement,
    Length,
    ReadRecord(Name),
}

#[derive(Clone, Copy)]
pub(crate) struct Counter {
    pub scalar: Scalar,
    pub is_unsigned: bool,
}

impl Counter {
    pub(crate) fn read(self, bits: u64) -> i128 {
        if self.is_unsigned { bits.into() } else { self.scalar.sign_extend(bits).into() }
    }
}

pub(crate) struct Call {
    pub callee: Op,
    /// The callee's path, as the call spells it.
    pub name: Attr,
    /// The callee's template, or the callee itself.
    pub owner: Op,
    /// The callee's own types, with structs named from the outermost root.
    pub declared: Type,
    pub template_arguments: &'static [Attr],
    pub argument_types: Vec<Type>,
    pub result_types: Vec<Type>,
    /// How many of the operands after the arguments each affine map takes.
    pub map_inputs: Vec<usize>,
}
