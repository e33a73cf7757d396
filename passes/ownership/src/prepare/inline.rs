//! Inlines the direct calls in a region. Any other call stays, to be modelled or refused.
//!
//! The `inline` pass is an optimization that may decline. Here each call must go, even a `noinline`
//! one, its callee is raised first, and the callee's frame goes to the host.

use weftc_core::{
    Attr, Builder, Diagnostic, Ir, Name, Op, Position, Result, Traits, Type, Value, ValueMap,
    Values,
};
use weftc_llvm::{self as llvm, Callee};
use weftc_raise::emit::{Emit, inline_block};
use weftc_structured::{SpatialRegion, func, scf};

use super::{Surroundings, blocks, storage, structured_body};
use crate::source_name;

/// The most ops that inlining may add. No Fabric comes near holding as many.
const MAX_GROWTH: usize = 20_000;
/// The deepest chain of calls, and the deepest nest that a call may be inlined into.
const MAX_DEPTH: usize = 64;

pub(crate) struct Call {
    /// `None` for a call through a pointer.
    pub(crate) callee: Option<Name>,
    pub(crate) arguments: Values,
}

impl Call {
    pub(crate) fn of(ir: &Ir, op: Op) -> Option<Self> {
        if let Some(call) = op.cast::<llvm::Call>(ir) {
            let callee = match call.site().callee(ir) {
                Callee::Direct(name) => Some(name),
                Callee::Indirect(pointer) => {
                    pointer.defined_by::<llvm::AddressOf>(ir).map(|a| a.symbol(ir))
                }
            };
            return Some(Self { callee, arguments: call.arguments(ir) });
        }
        let callee = op.attr(ir, "callee").and_then(Attr::as_symbol);
        let is_call = op.is::<func::Call>(ir) || op.is::<func::CallIndirect>(ir);
        is_call.then(|| Self { callee, arguments: op.operands(ir) })
    }

    /// The callee, if the program has its body. An alias stands for its target.
    pub(crate) fn definition(&self, ir: &Ir, around: &Surroundings) -> Option<Op> {
        let mut symbol = *around.symbols.get(&self.callee?)?;
        if let Some(alias) = symbol.cast::<llvm::Alias>(ir) {
            let target = alias.aliasee(ir).defined_by::<llvm::AddressOf>(ir)?;
            symbol = *around.symbols.get(&target.symbol(ir))?;
        }
        let is_defined =
            symbol.def(ir).has(Traits::CALLABLE) && symbol.region(ir, 0).entry(ir).is_some();
        is_defined.then_some(symbol)
    }
}

/// Whether a call passes and expects just what its callee takes and gives.
pub(super) fn fits(ir: &Ir, op: Op, call: &Call, callee: Op) -> bool {
    let Some(signature) = callee.cast::<llvm::Func>(ir).map(|callee| callee.signature(ir)) else {
        return true;
    };
    !signature.is_variadic
        && signature.parameters().eq(call.arguments.iter().map(|value| value.ty(ir)))
        && op.results(ir).iter().all(|value| Some(value.ty(ir)) == signature.result)
}

pub(crate) fn takes_floats(ir: &Ir, op: Op) -> bool {
    op.operands(ir).iter().any(|value| value.ty(ir).element_or_self().float_kind().is_some())
}

pub(super) fn inline_calls(
    ir: &mut Ir,
    around: &Surroundings,
    region: SpatialRegion,
) -> Result<()> {
    let callers = Vec::from_iter(region.callable(ir));
    let ops = region.descendants(ir);
    Inliner { ir, around, region, callers, growth: 0 }.visit(ops)
}

struct Inliner<'a> {
    ir: &'a mut Ir,
    around: &'a Surroundings,
    region: SpatialRegion,
    /// The functions whose bodies are being visited, outermost first.
    callers: Vec<Op>,
    growth: usize,
}

impl Inliner<'_> {
    fn visit(&mut self, ops: Vec<Op>) -> Result<()> {
        for op in ops {
            // Dissolving an op erases its terminator.
            if !op.exists(self.ir) {
                continue;
            }
            if op.is::<SpatialRegion>(self.ir) || op.is::<scf::ExecuteRegion>(self.ir) {
                dissolve(self.ir, op);
            } else if let Some(call) = Call::of(self.ir, op)
                && let Some(callee) = call.definition(self.ir, self.around)
                && fits(self.ir, op, &call, callee)
                && !self.callers.contains(&callee)
            {
                let site = op.loc(self.ir);
                let copies = self.inline(op, &call, callee).map_err(|error| {
                    let name = call.callee.map(|name| source_name(&name)).unwrap_or_default();
                    error.with_note(site, format!("while inlining this call to `{name}`"))
                })?;
                self.callers.push(callee);
                self.visit(copies)?;
                self.callers.pop();
            }
        }
        Ok(())
    }

    /// Replaces a call by a copy of its callee's body, and gives all the new ops.
    fn inline(&mut self, op: Op, call: &Call, callee: Op) -> Result<Vec<Op>> {
        let body = structured_body(self.ir, &self.around.layout, callee)?;
        self.admit(op, callee)?;
        let mut map = ValueMap::default();
        for (index, (parameter, &argument)) in
            body.arguments(self.ir).into_iter().zip(&call.arguments).enumerate()
        {
            map.insert(parameter, self.pass(op, callee, index, argument));
        }
        let mut originals = body.op_list(self.ir);
        let end = originals.pop().expect("a function's block has a terminator");
        let b = &mut Builder::before(self.ir, op);
        let copies: Vec<Op> = originals.into_iter().map(|own| b.clone_op(own, &mut map)).collect();
        let returned = end.operands(b.ir);
        let results = op.results(b.ir).into_iter().enumerate().map(|(index, result)| {
            returned.get(index).map_or_else(|| b.poison(result.ty(b.ir)), |&value| map.get(value))
        });
        let results: Values = results.collect();
        let caller = b.loc;
        op.replace_with(self.ir, &results);

        let ir = &mut *self.ir;
        let all: Vec<Op> =
            copies.iter().flat_map(|&op| [op].into_iter().chain(op.descendants(ir))).collect();
        for &copy in &all {
            weftc_simplify::mark_inlined(ir, copy, caller);
        }
        // A frame ends with its call, so one copy serves a call in a loop.
        for copy in copies {
            storage::hoist_allocation(ir, copy, self.region);
        }
        Ok(all)
    }

    fn admit(&mut self, call: Op, callee: Op) -> Result<()> {
        let ir = &*self.ir;
        let ops = callee.descendants(ir);
        self.growth += ops.len();
        let has_policy = |&function: &Op| llvm::has_floating_policy(ir, function);
        let has_floats = || ops.iter().any(|&op| takes_floats(ir, op));
        let (problem, help) = if self.growth > MAX_GROWTH {
            (
                format!("inlining adds more than {MAX_GROWTH} ops"),
                "choose a smaller function as the kernel",
            )
        } else if self.callers.len().max(call.ancestors(ir).count()) > MAX_DEPTH {
            (
                format!("calls nest more than {MAX_DEPTH} deep"),
                "choose a smaller function as the kernel",
            )
        } else if has_policy(&callee) && !self.callers.iter().any(has_policy) && has_floats() {
            (
                "the callee states a floating-point policy, and the kernel does not".into(),
                "compile both with the same floating-point flags",
            )
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(callee.loc(ir).or(call.loc(ir)), problem).with_help(help))
    }

    /// What a parameter becomes: its argument, or for `byval` the address of a copy.
    fn pass(&mut self, call: Op, callee: Op, index: usize, argument: Value) -> Value {
        let attr = |key| callee.cast::<llvm::Func>(self.ir)?.parameter_attr(self.ir, index, key);
        let layout = &self.around.layout;
        let Some(ty) = attr("llvm.byval").and_then(Attr::as_type) else { return argument };
        let alignment =
            attr("llvm.align").and_then(Attr::as_u64).or(layout.alignment(ty)).unwrap_or(1);
        storage::take_turns(self.ir, call, self.region);
        let loc = call.loc(self.ir);
        let b = &mut Builder::new(self.ir, Position::Before(*self.region), loc);
        let alloca =
            llvm::Alloca::build().operands([b.int(1, Type::int(32))]).result(llvm::ptr_type());
        let copy = b.value(
            alloca.attr("elem_type", Attr::ty(ty)).attr("alignment", Attr::i64(alignment as i64)),
        );
        b.position = Position::Before(call);
        let length = b.int(layout.size(ty).unwrap_or(0), Type::int(64));
        blocks::Transfer {
            destination: copy,
            source: blocks::Source::Apart(argument),
            length,
            alignment,
        }
        .emit(b);
        copy
    }
}

/// Replaces an op that just runs its one block, as a callee that is itself a kernel does.
fn dissolve(ir: &mut Ir, region: Op) {
    let [body] = region.region(ir, 0).blocks(ir).collect::<Vec<_>>()[..] else { return };
    for (argument, input) in body.arguments(ir).into_iter().zip(region.operands(ir)) {
        argument.replace_uses_with(ir, input);
    }
    let results = inline_block(ir, body, Position::Before(region));
    region.replace_with(ir, &results);
}
