//! The errors of evaluation.

use weftc_core::{Block, Diagnostic, Effect, Op, Result, Type, Value};
use weftc_llzk::{array, function, global, pod, poly, structure};
use weftc_structured::scf;

use super::{code::Slot, evaluate::Evaluator, heap::MAX_GROUPS};

impl Evaluator<'_> {
    pub(super) fn error(&self, op: Op, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(op.loc(self.discovery.ir), message)
    }

    /// The body of a function or a template expression.
    pub(super) fn only_block(&self, definition: Op) -> Result<Block> {
        let ir = self.discovery.ir;
        let blocks: Vec<_> = definition.region(ir, 0).blocks(ir).collect();
        let mut terminators = blocks.iter().filter_map(|block| block.last_op(ir));
        if let Some(branch) = terminators.find(|op| !op.successors(ir).is_empty()) {
            return Err(self.unsupported(branch));
        }
        let (has, help) = match blocks[..] {
            [block] => return Ok(block),
            [] => ("no body", "define it"),
            _ => ("several blocks", "remove those that nothing reaches"),
        };
        let message = format!("discovery needs a defined body of one block, but this has {has}");
        Err(self.error(definition, message).with_help(help))
    }

    pub(super) fn unsupported(&self, op: Op) -> Diagnostic {
        let (ir, name) = (self.discovery.ir, op.def(self.discovery.ir).name);
        let message = match op.regions(ir).is_empty() {
            true => {
                format!("`{name}` is unstructured control flow, which discovery does not support")
            }
            false => format!("discovery does not support the regions of `{name}`"),
        };
        self.error(op, message).with_help("use `scf.if`, `scf.for` or `scf.while`")
    }

    pub(super) fn unsigned_loop(&self, op: Op) -> Diagnostic {
        self.error(op, "`scf.for` needs signed bounds, but this loop is unsigned")
            .with_help("remove `unsigned`")
    }

    pub(super) fn unknown_condition(&self, op: Op) -> Diagnostic {
        self.error(op, "`scf.while` needs a known condition, but this one is not known").with_help(
            "compute it from constants and template parameters, or set `unknown-while=explore`",
        )
    }

    pub(super) fn out_of_steps(&self, op: Op) -> Diagnostic {
        let limit = self.discovery.options.max_steps;
        self.error(op, format!("this loop exceeds the limit of {limit} evaluation steps"))
            .with_help("if it does end, raise `max-evaluation-steps`")
    }

    pub(super) fn missing_map_operands(&self, call: Op, rolled: Type) -> Diagnostic {
        let message = format!(
            "cannot resolve an affine struct specialization argument of {rolled}, as the call has too few groups of map operands"
        );
        self.error(call, message).with_help("give each map its inputs, as in `{(%i), (%j)}`")
    }

    pub(super) fn unresolved(&self, call: Op, slot: Slot) -> Diagnostic {
        let message = "cannot resolve an affine struct specialization argument, as a map operand is not a known integer";
        self.unknown(call, slot, message.into())
    }

    /// An error at `op`, with a note on where the value in `slot` became unknown.
    pub(super) fn unknown(&self, op: Op, slot: Slot, message: String) -> Diagnostic {
        let ir = self.discovery.ir;
        let mut error = self.error(op, message);
        if let Some((&value, _)) = self.slots.get_index(slot) {
            let origin = self.origin(value);
            let place = origin.defining_op().or_else(|| origin.block(ir)?.parent_op(ir));
            error = error.with_note(place.unwrap_or(op).loc(ir), self.reason(origin));
        }
        if let Some(write) = self.heap.overflow {
            let limit = 16 * MAX_GROUPS;
            let note =
                format!("this write forgot its target, as at most {limit} elements are kept");
            error = error.with_note(write.loc(ir), note);
        }
        error.with_help("compute the value from constants and template parameters")
    }

    /// Follows pure ops back to the first value that is not known.
    fn origin(&self, mut value: Value) -> Value {
        let ir = self.discovery.ir;
        while let Some(op) = value.defining_op()
            && matches!(op.def(ir).effect, Effect::Pure | Effect::MayTrap)
            && let Some(operand) = op
                .operands(ir)
                .into_iter()
                .find(|at| self.facts[self.slots[at]].constant().is_none())
        {
            value = operand;
        }
        value
    }

    fn reason(&self, value: Value) -> &'static str {
        let ir = self.discovery.ir;
        let Some(op) = value.defining_op() else {
            return match value.block(ir).and_then(|block| block.parent_op(ir)) {
                Some(owner) if owner.is::<function::Def>(ir) => {
                    "a function's arguments are not known"
                }
                _ => "this loop carries a value that is not known",
            };
        };
        if op.is::<function::Call>(ir) {
            "a call's result is not known"
        } else if op.is::<structure::ReadMember>(ir) {
            "a member's value is not known"
        } else if op.is::<global::Read>(ir) {
            "a global's value is not known, even if it is constant"
        } else if op.is::<poly::ReadConst>(ir) {
            "this parameter or expression has no known value of this type"
        } else if op.is::<array::Read>(ir) || op.is::<pod::Read>(ir) {
            "the contents that this reads are not known"
        } else if op.is::<scf::If>(ir) {
            "the branches that may be taken do not yield one known value"
        } else {
            "this op does not fold to a known value"
        }
    }
}
