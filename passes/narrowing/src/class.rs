//! The narrowings of a program, and the attributes that record their forms.

use std::fmt;

use weftc_arith as arith;
use weftc_core::{Attr, FloatKind, Ir, Op, Value};
use weftc_llvm as llvm;

use crate::Form;

/// The unit attribute of a narrowing whose barrier the user has waived.
pub const SINGLE_ROUNDING: &str = "weft.single_rounding";

/// A [`Form`] without its values, as the attribute `weft.narrowing` states it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Class {
    Barrier,
    Plain,
    SignedProduct,
}

impl Class {
    pub const KEY: &str = "weft.narrowing";

    pub const fn word(self) -> &'static str {
        match self {
            Self::Barrier => "barrier",
            Self::Plain => "plain",
            Self::SignedProduct => "signed_product",
        }
    }

    /// The class that `op` states, if it states one.
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        let word = op.attr(ir, Self::KEY)?.as_str()?;
        [Self::Barrier, Self::Plain, Self::SignedProduct].into_iter().find(|it| it.word() == word)
    }

    pub fn set(self, ir: &mut Ir, op: Op) {
        op.set_attr(ir, Self::KEY, Attr::string(self.word()));
    }
}

impl From<Form> for Class {
    fn from(form: Form) -> Self {
        match form {
            Form::Barrier => Self::Barrier,
            Form::Plain => Self::Plain,
            Form::SignedProduct(..) => Self::SignedProduct,
        }
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.word())
    }
}

/// Each `arith.truncf` or `llvm.fptrunc` from f32 to f16 inside `scope`, in program order. Vectors count.
pub fn narrowings(ir: &Ir, scope: Op) -> Vec<Op> {
    scope.descendants(ir).into_iter().filter(|&op| is_narrowing(ir, op)).collect()
}

fn is_narrowing(ir: &Ir, op: Op) -> bool {
    let lane = |value: Value| value.ty(ir).element_or_self().float_kind();
    (op.is::<arith::TruncF>(ir) || op.is::<llvm::FPTrunc>(ir))
        && lane(op.operand(ir, 0)) == Some(FloatKind::F32)
        && lane(op.result(ir, 0)) == Some(FloatKind::F16)
}
