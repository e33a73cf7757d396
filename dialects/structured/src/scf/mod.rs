//! Structured control flow.

mod parallel;
mod syntax;
mod trips;
mod verify;

pub use parallel::{Forall, InParallel, Parallel, Reduce, ReduceReturn};
pub use trips::TripHint;
use weftc_core::{
    Block, Effect, Ir, Region, Value, Values,
    declare::{Syntax, TypeConstraint, TypeRule, constraints::*},
    op,
};

use crate::regions::only_block;

const COUNTER: TypeConstraint = TypeConstraint::new("a signless integer or index", |ty| {
    ty.int_width().is_some() || ty.is_index()
});

op! {
    /// Counts from `lower_bound` by a positive `step` while below `upper_bound`. The body gets the
    /// counter and the carried values, and yields the next ones; the last are the results.
    /// The comparison is signed, unless `unsignedCmp` is set.
    pub For = "scf.for" {
        operands {
            lower_bound: One(COUNTER),
            upper_bound: One(COUNTER),
            step: One(COUNTER),
            inits: Many(ANY),
        }
        results { results: Many(ANY) }
        attrs { unsigned_cmp = "unsignedCmp": Optional(UNIT_ATTR) }
        regions { body }
        traits: SINGLE_BLOCK,
        effect: Effect::Regions,
        syntax: Syntax::Custom { parse: syntax::parse_for, print: syntax::print_for },
        verify: verify::verify_for,
        type_rules: &[TypeRule::same("upper_bound", "lower_bound"), TypeRule::same("step", "lower_bound")],
    }

    /// Runs one of two regions, and gives what it yields. Without results, `else` may be empty.
    pub If = "scf.if" {
        operands { condition: One(I1) }
        results { results: Many(ANY) }
        regions { then_region, else_region }
        effect: Effect::Regions,
        syntax: Syntax::Custom { parse: syntax::parse_if, print: syntax::print_if },
        verify: verify::verify_if,
    }

    /// Runs `before`, which ends in `scf.condition`. While that holds, its values go to `after`,
    /// which yields the next arguments of `before`. When it fails, its values are the results.
    pub While = "scf.while" {
        operands { inits: Many(ANY) }
        results { results: Many(ANY) }
        regions { before, after }
        traits: SINGLE_BLOCK,
        effect: Effect::Regions,
        syntax: Syntax::Custom { parse: syntax::parse_while, print: syntax::print_while },
        verify: verify::verify_while,
    }

    /// Decides whether an `scf.while` goes on.
    pub Condition = "scf.condition" {
        operands { condition: One(I1), values: Many(ANY) }
        traits: TERMINATOR,
        effect: Effect::Pure,
        syntax: Syntax::Format("`(` $condition `)` attr-dict ($values^ `:` type($values))?"),
        parents: &["scf.while"],
    }

    /// Runs the region of the case that equals `index`, or else the default region.
    /// The default region comes first, and then one for each case.
    pub IndexSwitch = "scf.index_switch" {
        operands { index: One(INDEX) }
        results { results: Many(ANY) }
        attrs { case_values = "cases": One(I64_ARRAY_ATTR) }
        regions { default_region }
        traits: SINGLE_BLOCK | MORE_REGIONS,
        effect: Effect::Regions,
        syntax: Syntax::Custom { parse: syntax::parse_index_switch, print: syntax::print_index_switch },
        verify: verify::verify_index_switch,
    }

    /// Runs its region once. The region may have several blocks.
    pub ExecuteRegion = "scf.execute_region" {
        results { results: Many(ANY) }
        attrs { no_inline = "no_inline": Optional(UNIT_ATTR) }
        regions { body }
        effect: Effect::Regions,
        syntax: Syntax::Custom { parse: syntax::parse_execute_region, print: syntax::print_execute_region },
        verify: verify::verify_execute_region,
    }

    /// Hands values from a region to the op that holds it.
    pub Yield = "scf.yield" {
        operands { values: Many(ANY) }
        traits: TERMINATOR,
        effect: Effect::Pure,
        syntax: Syntax::Format("attr-dict ($values^ `:` type($values))?"),
        parents: &["scf.execute_region", "scf.for", "scf.if", "scf.index_switch", "scf.while"],
    }
}

impl For {
    pub fn body_block(self, ir: &Ir) -> Block {
        only_block(self.body(ir), ir)
    }

    pub fn induction_variable(self, ir: &Ir) -> Value {
        self.body_block(ir).argument(ir, 0)
    }

    /// The body's arguments that hold the carried values.
    pub fn carried(self, ir: &Ir) -> Values {
        self.body_block(ir).arguments(ir)[1..].into()
    }

    pub fn is_unsigned(self, ir: &Ir) -> bool {
        self.unsigned_cmp(ir).is_some()
    }
}

impl If {
    pub fn then_block(self, ir: &Ir) -> Block {
        only_block(self.then_region(ir), ir)
    }

    pub fn else_block(self, ir: &Ir) -> Option<Block> {
        self.else_region(ir).entry(ir)
    }
}

impl While {
    pub fn before_block(self, ir: &Ir) -> Block {
        only_block(self.before(ir), ir)
    }

    pub fn after_block(self, ir: &Ir) -> Block {
        only_block(self.after(ir), ir)
    }

    pub fn condition_op(self, ir: &Ir) -> Condition {
        let last = self.before_block(ir).last_op(ir);
        last.and_then(|op| op.cast(ir)).expect("`before` ends in `scf.condition`")
    }
}

impl IndexSwitch {
    /// Each case's value, with its region.
    pub fn cases(self, ir: &Ir) -> Vec<(i64, Region)> {
        let values = self.case_values(ir).as_int_array().unwrap_or_default();
        values.iter().copied().zip(self.regions(ir).into_iter().skip(1)).collect()
    }
}
