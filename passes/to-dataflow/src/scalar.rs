//! Ops with one scalar result. Pointers and `index` become `i64`, so their casts become plain ones.

use weftc_analysis::without_poison_flags;
use weftc_arith as arith;
use weftc_core::{Attr, Diagnostic, Effect, Op, OpDef, OpView, Result, Traits};
use weftc_llvm as llvm;
use weftc_math as math;
use weftc_raise::is_held_by_policy;
use weftc_sfu::{Model, Tier, is_special};
use weftc_structured::ub;

use crate::{
    graph::{Kind, Level, Wire},
    region::{Lowering, Place},
};

/// Pure, but so slow that an arm which is not taken should not wait for them.
const SLOW: [&OpDef; 3] = [arith::DivF::DEF, arith::RemF::DEF, math::Sqrt::DEF];
const UNSET: [&OpDef; 3] = [ub::Poison::DEF, llvm::Poison::DEF, llvm::Undef::DEF];
const UNSIGNED_CASTS: [&OpDef; 3] =
    [llvm::PtrToInt::DEF, llvm::IntToPtr::DEF, arith::IndexCastUI::DEF];

impl Lowering<'_> {
    pub(crate) fn scalar(&mut self, op: Op, place: &Place) -> Result<Wire> {
        let (ir, own) = (self.ir, op.def(self.ir));
        let is_leaf = own.has(Traits::CONSTANT) || UNSET.contains(&own) || own == llvm::Zero::DEF;
        if !is_leaf && own.meaning.is_none() {
            return Err(no_actor(op, self.ir));
        }
        let ty = self.scalar_type(op, op.result(ir, 0))?;
        if UNSET.contains(&own) {
            return Ok(self.graph.leaf(Kind::Poison, ty));
        }
        if is_leaf {
            let bits = op
                .attr(ir, "value")
                .map_or(Some(0), Attr::as_bits)
                .ok_or_else(|| no_actor(op, ir))?;
            return Ok(self.graph.constant(bits, ty));
        }

        let inputs = self.wires(op, &op.operands(ir))?;
        let graph = &mut self.graph;
        let def = without_poison_flags(own);
        let is_reinterpretation = def == llvm::Bitcast::DEF && graph.ty(inputs[0]) == ty;
        if def == llvm::Freeze::DEF || is_reinterpretation {
            return Ok(if graph.is_poison(inputs[0]) { graph.constant(0, ty) } else { inputs[0] });
        }
        if UNSIGNED_CASTS.contains(&def) || def == arith::IndexCast::DEF {
            return Ok(graph.resize(inputs[0], ty, def == arith::IndexCast::DEF));
        }
        if def == arith::Select::DEF {
            return Ok(graph.select(inputs[0], inputs[1], inputs[2]));
        }
        if is_held_by_policy(ir, op) {
            return Err(no_actor(op, ir));
        }
        if op.attr(ir, "isDisjoint").is_some() {
            // As a sum it can fold into an address.
            return Ok(graph.binary::<arith::AddI>(inputs[0], inputs[1]));
        }
        if let [dividend, divisor] = inputs[..]
            && let Some(result) = graph.divide_by_constant(def, dividend, divisor)
        {
            return Ok(result);
        }

        let mut attrs = op.attrs(ir);
        attrs.retain(|&(key, value)| {
            let is_declared =
                def.attrs.iter().any(|slot| slot.name == &*key && (slot.constraint.accepts)(value));
            let is_default = value.words().eq(["none"]);
            (is_declared || key.starts_with("weft.")) && !is_default
        });
        if def.effect == Effect::MayTrap
            || SLOW.contains(&def)
            || Model::of(def).is_some_and(|model| model.is_slow)
        {
            let enable = place.guard.wire(graph);
            let is_worth_skipping =
                graph.level(enable) != Level::TOP && graph.deepest(&inputs) == place.level;
            if def.effect == Effect::MayTrap || is_worth_skipping {
                return Ok(graph.steered(Kind::Op(def, attrs), &inputs, ty, enable, place.level));
            }
        }
        Ok(graph.compute(def, attrs, &inputs, ty))
    }
}

fn no_actor(op: Op, ir: &weftc_core::Ir) -> Diagnostic {
    let (def, loc) = (op.def(ir), op.loc(ir));
    if is_special(def) {
        let lacks = if op.attr(ir, Tier::KEY).is_some() { "unit" } else { "accuracy tier" };
        return Diagnostic::error(loc, format!("`{}` has no {lacks} yet", def.name)).with_help(
            "run `special-math` first; `special-math{max-ulp=N}`, or `--max-ulp N`, allows an error",
        );
    }
    if is_held_by_policy(ir, op) {
        let message = format!(
            "`{}` cannot run on the Fabric: its function states a floating-point policy",
            def.name
        );
        return Diagnostic::error(loc, message)
            .with_help("compile without flags such as -ffast-math or -fdenormal-fp-math");
    }
    let error = Diagnostic::error(loc, format!("no Fabric has a unit for `{}`", def.name));
    error.with_help(if op.is::<llvm::FMulAdd>(ir) {
        "it may round once or twice; run `execution-shape` first"
    } else {
        "move it out of the kernel"
    })
}
