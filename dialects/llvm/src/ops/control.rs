//! Terminators, and the landing pad of exceptions.

use std::ops::Range;

use weftc_core::{Attr, AttrKind, Effect, Ir, Op, Result, op};

use super::{operand_type, require};
use crate::{Func, constraints::*, fixed_vector, syntax};

op! {
    /// Jumps to a block.
    pub Br = "llvm.br" {
        operands { dest_operands: Many(VALUE) }
        attrs { loop_annotation = "loop_annotation": Optional(ANY_ATTR) }
        successors { dest }
        traits: TERMINATOR,
        effect: Effect::Pure,
        syntax: Format("$dest (`(` $dest_operands^ `:` type($dest_operands) `)`)? attr-dict"),
        successor_operands: |op, ir, _| 0..op.operand_count(ir),
    }

    /// Jumps to one of two blocks.
    pub CondBr = "llvm.cond_br" {
        operands { condition: One(I1), true_dest_operands: Many(VALUE), false_dest_operands: Many(VALUE) }
        attrs {
            branch_weights = "branch_weights": Optional(I32_ARRAY_ATTR),
            loop_annotation = "loop_annotation": Optional(ANY_ATTR),
        }
        successors { true_dest, false_dest }
        traits: TERMINATOR,
        effect: Effect::Pure,
        syntax: Format("$condition (`weights` `(` $branch_weights^ `)`)? `,`
            $true_dest (`(` $true_dest_operands^ `:` type($true_dest_operands) `)`)? `,`
            $false_dest (`(` $false_dest_operands^ `:` type($false_dest_operands) `)`)? attr-dict"),
        verify: verify_weights,
        successor_operands: |op, ir, successor| op.operand_range(ir, 1 + successor),
    }

    /// Jumps to the block of the case that equals `value`. Successor 0 is the default.
    pub Switch = "llvm.switch" {
        operands { value: One(INT), default_operands: Many(VALUE), case_operands: Many(VALUE) }
        attrs {
            case_values = "case_values": Optional(ANY_ATTR),
            case_operand_segments = "case_operand_segments": One(I32_ARRAY_ATTR),
            branch_weights = "branch_weights": Optional(I32_ARRAY_ATTR),
        }
        successors { default_destination }
        traits: TERMINATOR | MORE_SUCCESSORS,
        effect: Effect::Pure,
        syntax: syntax::control::SWITCH,
        verify: verify_switch,
        successor_operands: |op, ir, successor| match successor {
            0 => op.operand_range(ir, 1),
            _ => segment(Switch(op).case_operand_segments(ir), op.operand_range(ir, 2), successor - 1),
        },
    }

    /// Jumps to the block that has the address `addr`.
    pub IndirectBr = "llvm.indirectbr" {
        operands { addr: One(PTR), succ_operands: Many(VALUE) }
        attrs { operand_segments = "indbr_operand_segments": One(I32_ARRAY_ATTR) }
        traits: TERMINATOR | MORE_SUCCESSORS,
        effect: Effect::Pure,
        syntax: syntax::control::INDIRECT_BRANCH,
        verify: |op, ir| verify_segments(op, ir, IndirectBr(op).operand_segments(ir), 1, 0),
        successor_operands: |op, ir, successor| {
            segment(IndirectBr(op).operand_segments(ir), op.operand_range(ir, 1), successor)
        },
    }

    /// Leaves a function, or gives a global its initial value.
    pub Return = "llvm.return" {
        operands { arg: Optional(VALUE) }
        traits: TERMINATOR,
        effect: Effect::Pure,
        syntax: Format("attr-dict ($arg^ `:` type($arg))?"),
        verify: verify_return,
    }

    /// Goes on unwinding with an exception.
    pub Resume = "llvm.resume" {
        operands { value: One(VALUE) }
        traits: TERMINATOR,
        syntax: Format("$value attr-dict `:` type($value)"),
    }

    /// Marks a place that control never reaches.
    pub Unreachable = "llvm.unreachable" {
        traits: TERMINATOR,
        syntax: Format("attr-dict"),
    }

    /// Receives an exception. A clause of array type is a filter, and any other is a catch.
    pub Landingpad = "llvm.landingpad" {
        operands { clauses: Many(VALUE) }
        results { res: One(VALUE) }
        attrs { cleanup = "cleanup": Optional(UNIT_ATTR) }
        syntax: syntax::control::LANDING_PAD,
        verify: verify_landing_pad,
    }
}

impl Switch {
    /// The value of each case, sign-extended. Case `i` goes to successor `i + 1`.
    pub fn cases(self, ir: &Ir) -> Vec<i128> {
        self.case_values(ir).and_then(Attr::dense_ints).map(Vec::from_iter).unwrap_or_default()
    }
}

/// The part `index` of a group of operands that `sizes` splits further.
pub(super) fn segment(sizes: Attr, group: Range<usize>, index: usize) -> Range<usize> {
    let sizes = sizes.as_int_array().unwrap_or_default();
    let size = |&size: &i64| size.max(0) as usize;
    let start = if group.is_empty() { 0 } else { sizes.iter().take(index).map(size).sum() };
    let start = group.end.min(group.start + start);
    start..group.end.min(start + sizes.get(index).map_or(0, size))
}

/// Whether `sizes` splits exactly `count` operands.
pub(super) fn covers(sizes: &[i64], count: usize) -> bool {
    sizes.iter().all(|&size| size >= 0) && sizes.iter().sum::<i64>() == count as i64
}

fn verify_segments(op: Op, ir: &Ir, sizes: Attr, group: usize, skipped: usize) -> Result<()> {
    let sizes = sizes.as_int_array().unwrap_or_default();
    let fits = covers(sizes, op.operand_range(ir, group).len())
        && sizes.len() + skipped == op.successors(ir).len();
    require!(op, ir, fits, "needs one segment of operands for each destination");
    Ok(())
}

fn verify_weights(op: Op, ir: &Ir) -> Result<()> {
    let weights = op.attr(ir, "branch_weights").and_then(Attr::as_int_array);
    let fits = weights.is_none_or(|weights| weights.len() == op.successors(ir).len());
    require!(op, ir, fits, "needs one branch weight for each destination");
    Ok(())
}

fn verify_switch(op: Op, ir: &Ir) -> Result<()> {
    verify_weights(op, ir)?;
    let switch = Switch(op);
    verify_segments(op, ir, switch.case_operand_segments(ir), 2, 1)?;
    let (ty, count) = (operand_type(op, ir, 0), op.successors(ir).len() as u64 - 1);
    let fits = switch.case_values(ir).map_or(count == 0, |values| {
        matches!(values.kind(), AttrKind::DenseElements { ty: own, .. } if fixed_vector(*own) == Some((count, ty)))
    });
    require!(op, ir, ty.int_width() <= Some(128), "needs an integer of at most 128 bits");
    require!(op, ir, fits, "needs one case value of type {ty} for each case destination");
    Ok(())
}

fn verify_return(op: Op, ir: &Ir) -> Result<()> {
    let Some(func) = op.callable(ir).and_then(|op| op.cast::<Func>(ir)) else { return Ok(()) };
    let (expected, found) = (func.signature(ir).result, Return(op).arg(ir).map(|arg| arg.ty(ir)));
    let spell = |ty: Option<weftc_core::Type>| ty.map_or("nothing".to_owned(), |ty| ty.to_string());
    require!(
        op,
        ir,
        expected == found,
        "returns {}, but its function returns {}",
        spell(found),
        spell(expected)
    );
    Ok(())
}

fn verify_landing_pad(op: Op, ir: &Ir) -> Result<()> {
    let func = op.callable(ir).and_then(|op| op.cast::<Func>(ir));
    let has_personality = func.is_none_or(|func| func.personality(ir).is_some());
    require!(op, ir, has_personality, "needs to be in a function with a personality");
    let has_purpose = Landingpad(op).cleanup(ir).is_some() || op.operand_count(ir) > 0;
    require!(op, ir, has_purpose, "needs a clause or `cleanup`");
    Ok(())
}
