//! Branches between blocks.

use std::ops::Range;

use weftc_core::{
    Effect, Ir, Op, TypeKind,
    declare::{AttrConstraint, Syntax, TypeConstraint, constraints::*},
    op,
};

const INTEGER: TypeConstraint =
    TypeConstraint::new("an integer", |ty| matches!(ty.kind(), TypeKind::Integer { .. }));
const INT_ELEMENTS: AttrConstraint =
    AttrConstraint::new("dense integers", |attr| attr.dense_ints().is_some());
const CASE_SEGMENTS: &str = "case_operand_segments";

op! {
    /// Jumps to a block.
    pub Br = "cf.br" {
        operands { arguments: Many(ANY) }
        successors { dest }
        traits: TERMINATOR,
        effect: Effect::Pure,
        syntax: Syntax::Format("$dest (`(` $arguments^ `:` type($arguments) `)`)? attr-dict"),
        successor_operands: |op, ir, _| op.operand_range(ir, 0),
    }

    /// Jumps to one of two blocks.
    pub CondBr = "cf.cond_br" {
        operands { condition: One(I1), true_arguments: Many(ANY), false_arguments: Many(ANY) }
        attrs { weights = "branch_weights": Optional(I32_ARRAY_ATTR) }
        successors { true_dest, false_dest }
        traits: TERMINATOR,
        effect: Effect::Pure,
        syntax: Syntax::Format(
            "$condition (`weights` `(` $branch_weights^ `)`)? `,`
             $true_dest (`(` $true_arguments^ `:` type($true_arguments) `)`)? `,`
             $false_dest (`(` $false_arguments^ `:` type($false_arguments) `)`)? attr-dict"
        ),
        successor_operands: |op, ir, successor| op.operand_range(ir, 1 + successor),
    }

    /// Jumps to the block of the case that equals `flag`, or else to the default block.
    pub Switch = "cf.switch" {
        operands { flag: One(INTEGER), default_arguments: Many(ANY), case_arguments: Many(ANY) }
        attrs {
            case_values = "case_values": Optional(INT_ELEMENTS),
            case_segments = "case_operand_segments": One(I32_ARRAY_ATTR),
        }
        successors { default_dest }
        traits: TERMINATOR | MORE_SUCCESSORS,
        effect: Effect::Pure,
        successor_operands: switch_operands,
    }

    /// Stops the program with a message unless the condition holds.
    pub Assert = "cf.assert" {
        operands { condition: One(I1) }
        attrs { message = "msg": One(STRING_ATTR) }
        syntax: Syntax::Format("$condition `,` $msg attr-dict"),
    }
}

impl Switch {
    /// The value of each case, sign-extended. Case `n` jumps to successor `n + 1`.
    pub fn cases(self, ir: &Ir) -> Vec<i128> {
        let values = self.case_values(ir).and_then(|values| values.dense_ints());
        values.map(Iterator::collect).unwrap_or_default()
    }
}

fn switch_operands(op: Op, ir: &Ir, successor: usize) -> Range<usize> {
    let Some(case) = successor.checked_sub(1) else { return op.operand_range(ir, 1) };
    let sizes = op.attr(ir, CASE_SEGMENTS).and_then(|sizes| sizes.as_int_array());
    let sizes = sizes.expect("the verifier requires case segments");
    let start = op.operand_range(ir, 2).start + sizes[..case].iter().sum::<i64>() as usize;
    start..start + sizes[case] as usize
}
