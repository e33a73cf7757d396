//! The ops that steer tokens and reach memory. [`ActorKind`] has their firing rules.
//!
//! Beside the declared constraints:
//! - a sync waits for one or two tokens;
//! - a shift is below 64, and an offset fits 32 bits.

use weftc_core::{
    Attr, Ir, Op, Result, Type, Value,
    declare::{
        AttrConstraint, Syntax, TypeConstraint, TypeRule,
        constraints::{I1, UNIT_ATTR},
    },
    eval::Scalar,
    fail, op,
};

use crate::{ActorKind, Addressing};

pub(crate) const IN_GRAPH: &[&str] = &["dataflow.graph"];
pub(crate) const SCALAR: TypeConstraint =
    TypeConstraint::new("a scalar of at most 64 bits", |ty| ty.scalar().is_some());
const INTEGER: TypeConstraint = TypeConstraint::new("an integer of at most 64 bits", |ty| {
    matches!(ty.int_width(), Some(1..=64))
});
const ADDRESS: TypeConstraint =
    TypeConstraint::new("i64", |ty| ty.int_width() == Some(64)).only(|| Type::int(64));
const SHIFT: AttrConstraint =
    AttrConstraint::new("an integer from 0 to 63", |attr| matches!(attr.as_int(), Some(0..64)));
const OFFSET: AttrConstraint = AttrConstraint::new("a 32-bit integer", |attr| {
    attr.as_int().is_some_and(|n| i32::try_from(n).is_ok())
});

op! {
    /// Counts from `start` by `step` while below `limit`. A loop of K iterations gives K counters,
    /// and a phase of K trues and one false.
    pub Stream = "dataflow.stream" {
        operands { start: One(INTEGER), limit: One(INTEGER), step: One(INTEGER) }
        results { counter: One(INTEGER), phase: One(I1) }
        attrs { is_unsigned = "unsigned": Optional(UNIT_ATTR) }
        syntax: Syntax::Format("$start `to` $limit `step` $step attr-dict `:` type($counter)"),
        type_rules: &[TypeRule::same("start", "counter"), TypeRule::same("limit", "counter"), TypeRule::same("step", "counter")],
        parents: IN_GRAPH,
        result_name: declared_name,
    }

    /// Makes the phase of a loop that tests at its end: passes `enter`, and after each true, `again`.
    pub Iterate = "dataflow.iterate" {
        operands { enter: One(I1), again: One(I1) }
        results { phase: One(I1) }
        syntax: Syntax::Format("$enter `while` $again attr-dict"),
        parents: IN_GRAPH,
        result_name: declared_name,
    }

    /// Carries a value round a loop. It takes `initial` first and `next` from then on, and sends
    /// each to `body` on a true phase and to `exit` on the false one.
    pub Carry = "dataflow.carry" {
        operands { phase: One(I1), initial: One(SCALAR), next: One(SCALAR) }
        results { body: One(SCALAR), exit: One(SCALAR) }
        syntax: Syntax::Format("$phase `,` $initial `,` $next attr-dict `:` type($body)"),
        type_rules: &[TypeRule::same("initial", "body"), TypeRule::same("next", "body"), TypeRule::same("exit", "body")],
        parents: IN_GRAPH,
        result_name: declared_name,
    }

    /// A carry whose next value is its last plus `addend`, with wrapping.
    pub Accumulate = "dataflow.accumulate" {
        operands { phase: One(I1), initial: One(INTEGER), addend: One(INTEGER) }
        results { body: One(INTEGER), exit: One(INTEGER) }
        syntax: Syntax::Format("$phase `,` $initial `,` $addend attr-dict `:` type($body)"),
        type_rules: &[TypeRule::same("initial", "body"), TypeRule::same("addend", "body"), TypeRule::same("exit", "body")],
        parents: IN_GRAPH,
        result_name: declared_name,
    }

    /// Brings a value into a loop: gives one copy for each true phase, and drops it on the false one.
    pub Repeat = "dataflow.repeat" {
        operands { phase: One(I1), value: One(SCALAR) }
        results { result: One(SCALAR) }
        syntax: Syntax::Format("$phase `,` $value attr-dict `:` type($result)"),
        type_rules: &[TypeRule::same("value", "result")],
        parents: IN_GRAPH,
    }

    /// Takes one `done` for each true phase, and gives one true on the false one.
    pub Await = "dataflow.await" {
        operands { phase: One(I1), done: One(I1) }
        results { all_done: One(I1) }
        syntax: Syntax::Format("$phase `,` $done attr-dict"),
        parents: IN_GRAPH,
        result_name: declared_name,
    }

    /// Passes `value` once each of one or two other inputs has a token too.
    pub Sync = "dataflow.sync" {
        operands { value: One(SCALAR), after: Many(SCALAR) }
        results { result: One(SCALAR) }
        syntax: Syntax::Format("$value `after` `(` $after `:` type($after) `)` attr-dict `:` type($result)"),
        verify: verify_sync,
        type_rules: &[TypeRule::same("value", "result")],
        parents: IN_GRAPH,
    }

    /// Takes a token from the lane that `select` chooses, and leaves the other alone.
    pub Mux = "dataflow.mux" {
        operands { select: One(I1), if_false: One(SCALAR), if_true: One(SCALAR) }
        results { result: One(SCALAR) }
        syntax: Syntax::Format("$select `,` $if_false `,` $if_true attr-dict `:` type($result)"),
        type_rules: &[TypeRule::same("if_false", "result"), TypeRule::same("if_true", "result")],
        parents: IN_GRAPH,
    }

    /// Sends `value` down the lane that `select` chooses.
    pub Demux = "dataflow.demux" {
        operands { select: One(I1), value: One(SCALAR) }
        results { if_false: One(SCALAR), if_true: One(SCALAR) }
        syntax: Syntax::Format("$select `,` $value attr-dict `:` type($if_false)"),
        type_rules: &[TypeRule::same("value", "if_false"), TypeRule::same("if_true", "if_false")],
        parents: IN_GRAPH,
        result_name: declared_name,
    }

    /// Makes a static value of the one token that `value` gives in a launch. It is no actor: each
    /// user keeps the token in its own input.
    pub Hold = "dataflow.hold" {
        operands { value: One(SCALAR) }
        results { result: One(SCALAR) }
        traits: SAME_TYPE,
        syntax: Syntax::Format("$value attr-dict `:` type($result)"),
        parents: IN_GRAPH,
    }

    /// Loads from `base + (index << shift) + offset`, with `index` sign-extended. When `enable` is
    /// false it gives 0 and makes no access.
    pub Load = "dataflow.load" {
        operands { base: One(ADDRESS), index: One(INTEGER), enable: One(I1) }
        results { value: One(SCALAR), done: One(I1) }
        attrs { shift = "shift": Optional(SHIFT), offset = "offset": Optional(OFFSET) }
        syntax: Syntax::Format("$base `[` $index `:` type($index) `]` `if` $enable attr-dict `:` type($value)"),
        parents: IN_GRAPH,
        result_name: declared_name,
    }

    /// Stores to `base + (index << shift) + offset`, with `index` sign-extended. When `enable` is
    /// false it only gives `done`.
    pub Store = "dataflow.store" {
        operands { base: One(ADDRESS), index: One(INTEGER), enable: One(I1), value: One(SCALAR) }
        results { done: One(I1) }
        attrs { shift = "shift": Optional(SHIFT), offset = "offset": Optional(OFFSET) }
        syntax: Syntax::Format(
            "$value `,` $base `[` $index `:` type($index) `]` `if` $enable attr-dict `:` type($value)"
        ),
        parents: IN_GRAPH,
        result_name: declared_name,
    }
}

fn declared_name(op: Op, ir: &Ir, index: usize) -> Option<String> {
    op.def(ir).results.get(index).map(|result| result.name.to_owned())
}

fn verify_sync(op: Op, ir: &Ir) -> Result<()> {
    let waits = op.operand_count(ir) - 1;
    if !(1..=2).contains(&waits) {
        fail!(op.loc(ir), "`dataflow.sync` waits for one or two tokens, not {waits}");
    }
    Ok(())
}

/// The actor that a verified op stands for, if it is one.
pub(crate) fn actor_kind(op: Op, ir: &Ir) -> Option<ActorKind> {
    let scalar = |value: Value| value.ty(ir).scalar();
    let arity = op.operand_count(ir) as u8;
    let addressing = |value: Scalar| {
        let number = |key| op.attr(ir, key).and_then(Attr::as_int).unwrap_or(0);
        let (shift, offset) = (number("shift") as u8, number("offset") as i32);
        Some(Addressing { value, index: scalar(op.operand(ir, 1))?, shift, offset })
    };
    if let Some(stream) = op.cast::<Stream>(ir) {
        let signed = stream.is_unsigned(ir).is_none();
        Some(ActorKind::Stream { counter: scalar(stream.counter(ir))?, signed })
    } else if let Some(accumulate) = op.cast::<Accumulate>(ir) {
        Some(ActorKind::Accumulate { sum: scalar(accumulate.body(ir))? })
    } else if let Some(load) = op.cast::<Load>(ir) {
        addressing(scalar(load.value(ir))?).map(ActorKind::Load)
    } else if let Some(store) = op.cast::<Store>(ir) {
        addressing(scalar(store.value(ir))?).map(ActorKind::Store)
    } else if let Some(computation) = op.computation(ir) {
        Some(ActorKind::Compute { computation, arity })
    } else {
        use ActorKind::{Await, Carry, Demux, Iterate, Mux, Repeat, Sync};
        let name = op.def(ir).name;
        [Iterate, Carry, Repeat, Await, Mux, Demux, Sync { arity }]
            .into_iter()
            .find(|kind| kind.name() == name)
    }
}
