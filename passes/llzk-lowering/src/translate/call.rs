//! Calls, which are inlined. A rolled call chooses among its specializations by its map operands.

use weftc_arith::OrI;
use weftc_core::{Attr, Diagnostic, Loc, Name, Op, Result, fail};
use weftc_llzk::{StructType, map_operands, structure};

use super::{Item, Translator};
use crate::{failure::Cause, plan::Word};

const MAX_DEPTH: usize = 200;

impl Translator<'_> {
    pub(super) fn main_method(&self, module: Op) -> Result<Op> {
        let loc = module.loc(self.ir);
        let Some(main) = module.attr(self.ir, "llzk.main").and_then(Attr::as_type) else {
            fail!(loc, "the module has no `llzk.main`, which names the struct to lower");
        };
        let [definition] = self.definitions(module, main)[..] else {
            let error = Diagnostic::error(loc, format!("{main} has not been specialized"));
            return Err(error.with_help("run `llzk-monomorphize-templates` first"));
        };
        let method = ["compute", "product"]
            .into_iter()
            .find_map(|it| self.symbols.get(definition, it.into()));
        method.ok_or_else(|| Diagnostic::error(loc, "the main struct has no `@compute`"))
    }

    pub(super) fn inline(&mut self, function: Op, arguments: &[Item]) -> Result<Vec<Item>> {
        let body = self.body(function, 0)?;
        if body.arguments(self.ir).len() != arguments.len() {
            fail!(Loc::Unknown, "this call does not fit the type of its callee");
        }
        let caller = (std::mem::take(&mut self.values), std::mem::take(&mut self.sums));
        let results = self.block(body, arguments)?;
        (self.values, self.sums) = caller;
        Ok(results)
    }

    pub(super) fn call(&mut self, op: Op, operands: &[Item]) -> Result<Vec<Item>> {
        let ir = self.ir;
        let callee = op.attr(ir, "callee").and_then(|path| self.symbols.resolve(ir, op, path));
        let callee = callee.ok_or_else(|| self.unsupported(op))?;
        if callee.region(ir, 0).entry(ir).is_none() {
            let name = callee.symbol_name(ir).unwrap_or(Name::new(""));
            return self.fail_here(op, format!("`@{name}` has no body, so it cannot be evaluated"));
        }
        if self.calls.len() == MAX_DEPTH {
            let error =
                Diagnostic::error(op.loc(ir), format!("calls nest more than {MAX_DEPTH} deep"));
            return Err(error.with_help("a recursion is lowered only if constants end it"));
        }
        let ways = self.callees(op, callee)?;
        if ways.iter().all(|way| way.0.known() == Some(0)) {
            return self.unspecialized(op);
        }
        let is_known =
            ways.iter().fold(Word::flag(false), |any, way| self.d.binary::<OrI>(any, way.0));
        self.check(is_known, Cause::Stated(UNSPECIALIZED.to_owned()), &[]);
        self.choose(&ways, |this, &callee| {
            this.calls.push((op.loc(ir), this.source_name(callee)));
            let results = this.inline(callee, &operands[op.operand_range(ir, 0)])?;
            this.calls.pop();
            Ok(results)
        })
    }

    /// The functions that a call may run, each with the flag that says so.
    fn callees(&mut self, call: Op, callee: Op) -> Result<Vec<(Word, Op)>> {
        let ir = self.ir;
        let is_method = callee.parent_op(ir).is_some_and(|owner| owner.is::<structure::Def>(ir));
        let made = call.results(ir).first().map(|result| result.ty(ir));
        let Some(ty) = made.filter(|&ty| is_method && StructType::of(ty).is_some()) else {
            return Ok(Vec::from_iter(
                self.is_concrete(callee).then_some((Word::flag(true), callee)),
            ));
        };
        let groups = map_operands(call, ir).unwrap_or_default();
        let values = self.rolled_arguments(ty, &mut groups.iter())?;
        let listed = call.attr(ir, "poly.family_specializations").and_then(Attr::as_array);
        let mut ways = Vec::new();
        for definition in self.definitions(call, ty) {
            let id = definition.attr(ir, "poly.specialization_id");
            let is_listed =
                |ids: &[Attr]| values.is_empty() || id.is_some_and(|id| ids.contains(&id));
            let method = callee.symbol_name(ir).and_then(|name| self.symbols.get(definition, name));
            let Some(method) = method.filter(|_| listed.is_none_or(is_listed)) else { continue };
            ways.push((self.has_arguments(definition, &values)?, method));
        }
        Ok(ways)
    }

    /// A function's path before it was cloned.
    fn source_name(&self, function: Op) -> Name {
        let ir = self.ir;
        let origin = |op: Op| op.attr(ir, "poly.origin");
        match (function.parent_op(ir).and_then(origin), function.symbol_name(ir)) {
            (Some(owner), Some(name)) => Name::new(&format!("{owner}::@{name}")),
            _ => {
                let path = origin(function).or_else(|| self.symbols.path(ir, function));
                Name::new(&path.map(|path| path.to_string()).unwrap_or_default())
            }
        }
    }

    /// For an op that monomorphization has found no run to reach.
    pub(super) fn unspecialized(&mut self, op: Op) -> Result<Vec<Item>> {
        self.fail_here(op, UNSPECIALIZED.to_owned())
    }

    pub(super) fn fail_here(&mut self, op: Op, message: String) -> Result<Vec<Item>> {
        self.check(Word::flag(false), Cause::Stated(message), &[]);
        op.results(self.ir).into_iter().map(|result| self.zero(op, result.ty(self.ir))).collect()
    }
}

const UNSPECIALIZED: &str = "this needs a specialization that the program does not have";
