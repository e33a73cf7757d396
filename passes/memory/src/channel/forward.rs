//! Hands the value of one cell from its stores to its loads, within one iteration.

use weftc_analysis::{Access, is_loop};
use weftc_arith as arith;
use weftc_core::{Block, Builder, Ir, Op, Result, Type, Value, fail};
use weftc_raise::emit::{Emit, body};
use weftc_structured::scf;

use super::join::{last_result, thread};
use crate::buffer::yield_last;

/// Removes `accesses`, which share a cell in each iteration of `carrier`. The first is a store.
/// A failure changes nothing.
pub(super) fn forward(ir: &mut Ir, carrier: Op, accesses: &[Access]) -> Result<()> {
    let cell = Cell { accesses, ty: accesses[0].ty };
    let block = body(ir, carrier, 0);
    cell.check(ir, block, false)?;
    let unset = Builder::before(ir, carrier).poison(cell.ty);
    cell.rewrite(ir, block, unset);
    Ok(())
}

struct Cell<'a> {
    accesses: &'a [Access],
    ty: Type,
}

impl Cell<'_> {
    fn access(&self, op: Op) -> Option<&Access> {
        self.accesses.iter().find(|access| access.op == op)
    }

    fn is_written_in(&self, ir: &Ir, op: Op) -> bool {
        self.accesses
            .iter()
            .any(|it| it.stored.is_some() && it.op.exists(ir) && it.op.is_inside(ir, op))
    }

    /// Whether the cell is sure to be written by the end of `block`.
    fn check(&self, ir: &Ir, block: Block, mut is_set: bool) -> Result<bool> {
        let bits =
            |ty: Type| ty.int_width().or(ty.float_kind().and(ty.scalar()).map(|it| it.width()));
        for op in block.ops(ir) {
            if let Some(access) = self.access(op) {
                let ty = access.ty;
                if ty != self.ty && (bits(ty).is_none() || bits(ty) != bits(self.ty)) {
                    fail!(op.loc(ir), "the buffer holds {}, not {ty}", self.ty);
                }
                is_set |= access.stored.is_some();
                if !is_set {
                    fail!(op.loc(ir), "this may read a cell that the writer skipped");
                }
            } else if !op.regions(ir).is_empty() {
                let is_choice = op.is::<scf::If>(ir) || op.is::<scf::IndexSwitch>(ir);
                if !is_choice && !op.is::<scf::For>(ir) && self.is_written_in(ir, op) {
                    fail!(op.loc(ir), "`{}` writes the buffer", op.def(ir).name);
                }
                let mut always = !is_loop(ir, op);
                for region in op.regions(ir) {
                    always &=
                        region.entry(ir).map_or(Ok(false), |it| self.check(ir, it, is_set))?;
                }
                is_set |= always;
            }
        }
        Ok(is_set)
    }

    /// Gives the cell's value at the end of `block`.
    fn rewrite(&self, ir: &mut Ir, block: Block, mut value: Value) -> Value {
        let convert = |ir: &mut Ir, op, value: Value, ty| match value.ty(ir) == ty {
            true => value,
            false => Builder::before(ir, op).cast::<arith::Bitcast>(value, ty),
        };
        for op in block.op_list(ir) {
            match self.access(op) {
                Some(Access { stored: Some(_), .. }) => {
                    value = convert(ir, op, op.operand(ir, 0), self.ty);
                    op.erase(ir);
                }
                Some(_) => {
                    let loaded = convert(ir, op, value, op.result(ir, 0).ty(ir));
                    op.replace_with(ir, &[loaded]);
                }
                None if op.regions(ir).is_empty() => {}
                None => {
                    let is_written = self.is_written_in(ir, op);
                    let inside = if is_written { thread(ir, op, value) } else { value };
                    for region in op.regions(ir) {
                        let Some(inner) = region.entry(ir) else { continue };
                        let last = self.rewrite(ir, inner, inside);
                        if is_written {
                            yield_last(ir, inner, last);
                            value = last_result(ir, op);
                        }
                    }
                }
            }
        }
        value
    }
}
