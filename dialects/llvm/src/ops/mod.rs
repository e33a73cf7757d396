//! The ops, by family.

mod aggregate;
mod arithmetic;
mod call;
mod cast;
mod constant;
mod constrained;
mod control;
mod function;
mod global;
mod intrinsic;
mod math;
mod memory;
mod vector;

pub use aggregate::*;
pub use arithmetic::*;
pub use call::*;
pub use cast::*;
pub use constant::*;
pub use constrained::*;
pub use control::*;
pub use function::*;
pub use global::*;
pub use intrinsic::*;
pub use math::*;
pub use memory::*;
pub use vector::*;

use weftc_core::{Attr, Ir, Map, Name, Op, Result, Type, fail};

/// Returns an error about an op unless a condition holds.
macro_rules! require {
    ($op:expr, $ir:expr, $condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            weftc_core::fail!($op.loc($ir), "`{}` {}", $op.def($ir).name, format_args!($($message)+));
        }
    };
}
pub(crate) use require;

/// The function, global or alias that `op` names by `reference`.
fn referent(op: Op, ir: &Ir, symbols: &Map<Name, Op>, reference: Attr) -> Result<Op> {
    let has_address = |target: &&Op| target.def(ir).dialect() == "llvm" && !target.is::<Comdat>(ir);
    match reference.as_symbol().and_then(|name| symbols.get(&name)).filter(has_address) {
        Some(&target) => Ok(target),
        None => fail!(
            op.loc(ir),
            "`{}` names {reference}, which is no LLVM function or global here",
            op.def(ir).name
        ),
    }
}

fn operand_type(op: Op, ir: &Ir, index: usize) -> Type {
    op.operand(ir, index).ty(ir)
}

fn result_type(op: Op, ir: &Ir) -> Type {
    op.result(ir, 0).ty(ir)
}

fn require_result(op: Op, ir: &Ir, expected: Type) -> Result<()> {
    let found = result_type(op, ir);
    if found != expected {
        fail!(
            op.loc(ir),
            "the result of `{}` must have type {expected}, not {found}",
            op.def(ir).name
        );
    }
    Ok(())
}
