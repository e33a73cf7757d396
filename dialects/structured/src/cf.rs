//! Branches between blocks.

use std::ops::Range;

use weftc_core::{
    Attr, Effect, Ir, Op, OpView, Result, TypeKind,
    declare::{AttrConstraint, Syntax, TypeConstraint, constraints::*},
    fail, op,
    text::{OpParser, OpPrinter, OpState},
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
        verify: verify_weights,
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
        syntax: Syntax::Custom { parse: parse_switch, print: print_switch },
        verify: verify_switch,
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
    // Most cases pass nothing, and then no sum is needed.
    let before = if sizes[case] == 0 { 0 } else { sizes[..case].iter().sum::<i64>() as usize };
    let start = op.operand_range(ir, 2).start + before;
    start..start + sizes[case] as usize
}

fn verify_weights(op: Op, ir: &Ir) -> Result<()> {
    match CondBr::wrap(op).weights(ir).and_then(Attr::as_int_array) {
        None | Some([]) => Ok(()),
        Some([0, 0]) => fail!(op.loc(ir), "the branch weights of `cf.cond_br` cannot both be 0"),
        Some([_, _]) => Ok(()),
        Some(weights) => {
            fail!(op.loc(ir), "`cf.cond_br` needs 2 branch weights, but has {}", weights.len())
        }
    }
}

const SWITCH_HEAD: &str = "$flag `:` type($flag) `,` `[`";

fn parse_switch<'a>(p: &mut OpParser<'a>, op: &mut OpState<'a>) -> Result<()> {
    p.format(op, SWITCH_HEAD)?;
    p.format(
        op,
        "`default` `:` $default_dest (`(` $default_arguments^ `:` type($default_arguments) `)`)?",
    )?;
    let flag = op.types_of("flag")[0];
    let (mut values, mut sizes) = (Vec::new(), Vec::new());
    while p.eat(",") {
        values.push(p.integer()?);
        p.expect(":")?;
        op.successor(p.successor()?);
        let earlier = op.operand_count("case_arguments");
        if p.eat("(") {
            op.operands("case_arguments", p.operands()?);
            p.expect(":")?;
            op.types("case_arguments", p.types()?);
            p.expect(")")?;
        }
        sizes.push((op.operand_count("case_arguments") - earlier) as i64);
    }
    if !values.is_empty() {
        op.attr("case_values", Attr::int_vector(flag, &values));
    }
    op.attr(CASE_SEGMENTS, Attr::int_array(32, sizes));
    p.format(op, "`]` attr-dict")
}

fn print_switch(p: &mut OpPrinter, op: Op) {
    let (ir, switch) = (p.ir, Switch::wrap(op));
    let (cases, width) = (switch.cases(ir), switch.flag(ir).ty(ir).bit_width().unwrap_or(64));
    p.format(op, SWITCH_HEAD).newline().str("  default: ").successor(op, 0);
    for (index, &value) in cases.iter().enumerate() {
        let unsigned = if width <= 64 { value & ((1 << width) - 1) } else { value };
        p.str(",").newline().str("  ").display(unsigned).str(": ").successor(op, index + 1);
    }
    if !cases.is_empty() {
        p.newline();
    }
    p.str("]").attr_dict(op, &["case_values", CASE_SEGMENTS]);
}

fn verify_switch(op: Op, ir: &Ir) -> Result<()> {
    let switch = Switch::wrap(op);
    let (flag, targets) = (switch.flag(ir).ty(ir), op.successors(ir).len() - 1);
    let values = switch.case_values(ir).and_then(Attr::value_type);
    if values.is_some_and(|values| values.element_or_self() != flag) {
        fail!(op.loc(ir), "the case values of `cf.switch` must have the type of its flag, {flag}");
    }
    let cases = values.and_then(|values| values.element_count()).unwrap_or(0);
    if cases != targets as u64 {
        fail!(op.loc(ir), "`cf.switch` needs a value for each case, but has {cases} for {targets}");
    }
    let sizes = switch.case_segments(ir).as_int_array().unwrap_or_default();
    let total = op.operand_range(ir, 2).len();
    if sizes.len() != targets
        || sizes.iter().any(|&size| size < 0)
        || sizes.iter().sum::<i64>() != total as i64
    {
        fail!(op.loc(ir), "`{CASE_SEGMENTS}` needs a size for each case, and {total} in all");
    }
    Ok(())
}
