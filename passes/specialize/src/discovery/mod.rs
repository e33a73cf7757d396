//! Finds the concrete structs that one instance of a struct or a free function needs.
//!
//! It runs the instance's bodies on what is known before any input is, and changes no IR.

mod cells;
mod code;
mod control;
mod cost;
mod endless;
mod evaluate;
mod heap;
mod refuse;
mod rolled;
mod shape;
mod translate;
mod uses;

use std::rc::Rc;

use weftc_core::{Attr, Ir, Map, Op, Result, Set, Type, fail};
use weftc_llzk::{Bindings, Fields, Symbols, function, structure, substitute};

use self::{evaluate::Evaluator, uses::Uses};

/// Discovery on one verified program. It only borrows, so it is free to make.
#[derive(Clone, Copy)]
pub struct Discovery<'a> {
    ir: &'a Ir,
    symbols: &'a Symbols,
    fields: &'a Fields,
    options: DiscoveryOptions,
}

/// The limits hold for each instance.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct DiscoveryOptions {
    /// For an `scf.while` whose condition is not known.
    pub unknown_while: UnknownLoop,
    /// For an `scf.for` that is unsigned, or whose bounds or step are not known.
    pub unknown_for: UnknownLoop,
    /// An integer op is one step, and a slower op counts for more.
    pub max_steps: u64,
    pub max_requests: usize,
}

impl Default for DiscoveryOptions {
    fn default() -> Self {
        Self {
            unknown_while: UnknownLoop::Error,
            unknown_for: UnknownLoop::Error,
            max_steps: 500_000_000,
            max_requests: 1 << 20,
        }
    }
}

/// What becomes of a loop whose iterations are not known.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub enum UnknownLoop {
    #[default]
    Error,
    /// Each region is explored once with unknown arguments, and all contents are forgotten.
    Explore,
}

/// What one instance needs. Types have its bindings substituted, and keep their source spelling.
#[derive(Clone, Default, Debug)]
#[non_exhaustive]
pub struct Discovered {
    /// One for each type but the instance's own, in the order of first use.
    /// A struct that is a type argument comes before the struct that takes it.
    pub requests: Vec<Request>,
    /// The members, the functions and the explored ops in them, in the order of first visit.
    pub visited: Set<Op>,
    /// The elements of the arrays of rolled structs in a member's type, a function's signature or an
    /// op's results, in row-major order. No list is empty.
    pub families: Map<Op, Rc<[FamilyElement]>>,
    /// What each call's rolled results are, and then what its rolled arguments may be.
    pub call_targets: Map<Op, Rc<[Type]>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Request {
    /// A struct type whose arguments are all concrete.
    pub ty: Type,
    /// The first op that needs it.
    pub site: Op,
}

/// One element of an array of rolled structs.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct FamilyElement {
    pub indices: Vec<u64>,
    /// What `rolled` is at these indices.
    pub ty: Type,
    pub rolled: Type,
}

impl<'a> Discovery<'a> {
    pub fn new(
        ir: &'a Ir,
        symbols: &'a Symbols,
        fields: &'a Fields,
        options: DiscoveryOptions,
    ) -> Self {
        Self { ir, symbols, fields, options }
    }

    /// `bindings`, extended by the expressions of the template around a struct or free function.
    ///
    /// They are evaluated in declaration order. One that is bound already stays as it is, and one
    /// whose value is not known stays unbound.
    pub fn evaluate_bindings(&self, source: Op, bindings: &Bindings) -> Result<Bindings> {
        Ok(self.evaluator(source, bindings)?.bindings)
    }

    /// What the struct or free function `source` needs under `bindings`.
    ///
    /// The needs of the requested structs and of callees are left to further calls.
    pub fn discover(&self, source: Op, bindings: &Bindings) -> Result<Discovered> {
        let Self { ir, symbols, .. } = *self;
        let mut evaluator = self.evaluator(source, bindings)?;
        let params = symbols.params(ir, source);
        let arguments = params.iter().map(|&param| bindings.get(&param.symbol_name(ir)?).copied());
        let mut uses = Uses::new(*self, source, arguments.collect());
        let (members, functions) = match source.is::<structure::Def>(ir) {
            true => (symbols.members(source), symbols.methods(source)),
            false => (&[][..], &[source][..]),
        };
        for &member in members {
            uses.visited.insert(member);
            if let Some(ty) = member.attr(ir, "type").and_then(Attr::as_type) {
                uses.member(member, substitute(ty, &evaluator.bindings))?;
            }
        }
        for &function in functions {
            uses.visited.insert(function);
            let (arguments, results) = function::signature(function, ir);
            let types =
                arguments.iter().chain(results).map(|&ty| substitute(ty, &evaluator.bindings));
            uses.values(function, &types.collect::<Vec<_>>())?;
            evaluator.uses = Some(uses);
            evaluator.evaluate(function)?;
            uses = evaluator.uses.take().expect("it was lent for the body");
        }
        uses.finish()
    }

    /// An evaluator that has run the template's expressions.
    fn evaluator(&self, source: Op, bindings: &Bindings) -> Result<Evaluator<'a>> {
        let ir = self.ir;
        let is_method = source.parent_op(ir).is_some_and(|parent| parent.is::<structure::Def>(ir));
        if !source.is::<structure::Def>(ir) && (!source.is::<function::Def>(ir) || is_method) {
            fail!(source.loc(ir), "the source of discovery must be a struct or a free function");
        }
        let mut evaluator = Evaluator::new(*self, bindings.clone());
        for &expr in self.symbols.exprs(ir, source) {
            if let Some(name) = expr.symbol_name(ir).filter(|name| !bindings.contains_key(name))
                && let Some(value) = evaluator.evaluate(expr)?
            {
                evaluator.bindings.insert(name, value.to_attr());
            }
        }
        Ok(evaluator)
    }
}
