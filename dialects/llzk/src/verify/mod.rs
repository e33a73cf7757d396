//! The rules that need a program's symbols. They take time linear in the program.
//!
//! - Each struct type names a struct, with an argument for each param of its template, and each
//!   other symbol in a type is a param, an expr or a global (`types`).
//! - Each callee, member, global and `poly.read_const` resolves, and agrees in type (`references`).
//! - Each group of map operands fits a map of the op's result (`references`).
//! - A struct has the methods that it needs, and a function allows the ops in it (`methods`).
//! - `llzk.main` names a struct, and `llzk.fields` declares prime fields.
//!
//! What lies behind an `include.from` is taken on trust until it is inlined.

mod methods;
mod references;
mod types;

use std::iter::{once, successors};

use weftc_core::{Attr, Ir, Map, ModuleOp, Name, Op, OpView, Result, Set, Type, Walk, fail};

use crate::{
    Fields, StructType, Symbols, function, global, include::Include, poly, structure,
    symbols::segments,
};

/// Checks the references in a definition that is otherwise verified, such as a new specialization.
pub fn verify_definition(ir: &Ir, definition: Op, symbols: &Symbols) -> Result<()> {
    Verifier { ir, symbols, verified_types: Set::default() }.definition(definition)
}

/// The `verify_symbols` of all that a module can define. Paths reach beyond the table that it gets,
/// and an index for each would take quadratic time, so the last definition checks the whole program.
pub(crate) fn verify_if_last(op: Op, ir: &Ir, _: &Map<Name, Op>) -> Result<()> {
    let around = || once(op).chain(op.ancestors(ir));
    let is_followed = |op: Op| successors(op.next(ir), |op| op.next(ir)).any(|op| defines(ir, op));
    if !op.ancestors(ir).all(|op| op.is::<ModuleOp>(ir)) || around().any(is_followed) {
        return Ok(());
    }
    let top = around().last().unwrap_or(op);
    Fields::new(ir, top)?;
    Verifier { ir, symbols: &Symbols::new(ir, top), verified_types: Set::default() }.module(top)
}

fn is_definition(ir: &Ir, op: Op) -> bool {
    [structure::Def::DEF, function::Def::DEF, poly::Template::DEF, global::Def::DEF]
        .contains(&op.def(ir))
}

fn defines(ir: &Ir, op: Op) -> bool {
    is_definition(ir, op) || op.is::<ModuleOp>(ir) && children(ir, op).any(|op| defines(ir, op))
}

fn children(ir: &Ir, op: Op) -> impl Iterator<Item = Op> {
    op.region(ir, 0).blocks(ir).flat_map(|block| block.ops(ir))
}

struct Verifier<'a> {
    ir: &'a Ir,
    symbols: &'a Symbols,
    /// Each with the template or the root in which it is spelled.
    verified_types: Set<(Op, Type)>,
}

impl Verifier<'_> {
    fn module(&mut self, module: Op) -> Result<()> {
        let ir = self.ir;
        if let Some(main) = module.attr(ir, "llzk.main") {
            let Some(ty) = main.as_type().filter(|&ty| StructType::of(ty).is_some()) else {
                fail!(module.loc(ir), "`llzk.main` must be a struct type, but is {main}");
            };
            self.ty(module, module, ty)?;
        }
        children(ir, module).try_for_each(|op| match op.is::<ModuleOp>(ir) {
            true => self.module(op),
            false if is_definition(ir, op) => self.definition(op),
            false => Ok(()),
        })
    }

    fn definition(&mut self, definition: Op) -> Result<()> {
        let ir = self.ir;
        let template = self.symbols.template(ir, definition);
        let scope = template.unwrap_or_else(|| self.symbols.root(ir, definition));
        let mut result = self.op(definition, scope);
        definition.walk(ir, &mut |op| {
            if result.is_ok() {
                result = self.op(op, scope);
            }
            Walk::Enter
        });
        result
    }

    fn op(&mut self, op: Op, scope: Op) -> Result<()> {
        self.types_in(op, scope)?;
        self.references(op, scope)?;
        self.permission(op)?;
        op.cast(self.ir).map_or(Ok(()), |definition| self.methods(definition))
    }

    /// The definition that `user` names, or `None` if it is in another file.
    fn resolve<V: OpView>(&self, user: Op, path: Attr, what: &str) -> Result<Option<V>> {
        let ir = self.ir;
        let mut found = self.symbols.root(ir, user);
        for &name in segments(path) {
            match self.symbols.get(found, name) {
                Some(op) if op.is::<Include>(ir) => return Ok(None),
                Some(op) => found = op,
                None => fail!(user.loc(ir), "there is no {what} `{path}`"),
            }
        }
        match found.cast(ir) {
            None => fail!(user.loc(ir), "`{path}` is a `{}`, not a {what}", found.def(ir).name),
            definition => Ok(definition),
        }
    }
}
