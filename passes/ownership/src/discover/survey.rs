//! The scopes of a whole program: its functions, loops and selections, and how they run each other.

use weftc_analysis::is_loop;
use weftc_core::{Attr, Block, Ir, Map, Name, Op, Program, Result, Set, Traits, Walk};
use weftc_llvm as llvm;
use weftc_raise::emit::is_control;
use weftc_structured::SpatialRegion;

use super::islands;
use crate::{
    ComplexArithmetic,
    prepare::{Call, Surroundings},
};

/// An index into [`Survey::scopes`].
pub(super) type ScopeId = usize;
/// An index into [`Survey::blocks`].
pub(super) type BlockId = usize;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Function,
    Loop,
    Selection,
}

impl Kind {
    /// The kind of scope that an op inside a function is.
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        is_control(ir, op).then_some(if is_loop(ir, op) { Self::Loop } else { Self::Selection })
    }

    /// The scopes of this kind in a function, in the order that numbers them.
    pub(super) fn all_in(self, ir: &Ir, function: Op) -> Vec<Op> {
        let mut ops = function.descendants(ir);
        ops.retain(|&op| Self::of(ir, op) == Some(self));
        ops
    }
}

pub(super) struct Scope {
    pub kind: Kind,
    pub op: Op,
    /// The function that it is, or is in.
    pub symbol: Name,
    /// Its place among its function's scopes of this kind, from 1.
    pub number: usize,
    /// The block that runs once for each time that it does.
    pub entry: BlockId,
    /// Its own blocks. The first block of a loop runs once a trip.
    pub blocks: Vec<BlockId>,
    /// In program order. A call that closes a cycle is left out.
    pub parts: Vec<Part>,
    /// Whether it is a loop, or runs one.
    pub has_loop: bool,
}

/// A scope that another holds or calls.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub scope: ScopeId,
    /// Where it, or the call, stands.
    pub block: BlockId,
}

pub(super) struct SurveyedBlock {
    pub block: Block,
    /// Its ops, and those in any region that is no scope.
    pub ops: Vec<Op>,
}

pub(super) struct Survey {
    pub program: Program,
    pub around: Surroundings,
    pub scopes: Vec<Scope>,
    pub blocks: Vec<SurveyedBlock>,
    /// Each scope comes after its parts, and those in program order.
    pub order: Vec<ScopeId>,
    /// The symbols that are used other than by a direct call.
    pub escaped: Set<Name>,
}

impl Survey {
    pub(super) fn of(mut program: Program, complex: ComplexArithmetic) -> Result<Self> {
        let around = Surroundings::of(&program, complex)?;
        let ir = &mut program.ir;
        let mut functions = around.symbols.clone();
        functions.retain(|_, op| {
            op.def(ir).has(Traits::CALLABLE)
                && op.region(ir, 0).entry(ir).is_some()
                && !op.descendants(ir).iter().any(|op| op.is::<SpatialRegion>(ir))
        });
        for &function in functions.values() {
            islands::structure(ir, &around.layout, function);
        }
        let mut finder = Finder {
            ir,
            around: &around,
            ids: functions.values().copied().zip(0..).collect(),
            numbers: Map::default(),
            scopes: functions.iter().map(|(&it, &op)| Scope::new(Kind::Function, op, it)).collect(),
            blocks: Vec::new(),
        };
        for id in 0..functions.len() {
            finder.numbers = [Kind::Loop, Kind::Selection]
                .into_iter()
                .flat_map(|kind| kind.all_in(ir, functions[id]).into_iter().zip(1..))
                .collect();
            finder.scopes[id].entry = finder.blocks.len();
            finder.visit(id);
        }
        let Finder { mut scopes, blocks, .. } = finder;
        let mut order = Set::default();
        let mut is_seen = vec![false; scopes.len()];
        // From `main` first, so that a cycle is cut where it closes and not where it is entered.
        for id in functions.get_index_of(&Name::new("main")).into_iter().chain(0..functions.len()) {
            sort(id, &mut scopes, &mut is_seen, &mut order);
        }
        let (order, escaped) = (order.into_iter().collect(), escaped(&program));
        Ok(Self { program, around, scopes, blocks, order, escaped })
    }

    pub(super) fn ir(&self) -> &Ir {
        &self.program.ir
    }

    /// The ops of a scope that are in none of its parts.
    pub(super) fn own_ops(&self, id: ScopeId) -> impl Iterator<Item = Op> {
        self.scopes[id].blocks.iter().flat_map(|&block| self.blocks[block].ops.iter().copied())
    }

    /// Whether the program has every call of a function in plain sight.
    pub(super) fn is_private(&self, scope: &Scope) -> bool {
        let (ir, op) = (self.ir(), scope.op);
        let is_hidden = op.attr(ir, "sym_visibility").and_then(Attr::as_str) == Some("private")
            || (op.is::<llvm::Func>(ir) && llvm::has_local_linkage(ir, op));
        is_hidden && !self.escaped.contains(&scope.symbol)
    }
}

impl Scope {
    fn new(kind: Kind, op: Op, symbol: Name) -> Self {
        let (blocks, parts, has_loop) = (Vec::new(), Vec::new(), kind == Kind::Loop);
        Self { kind, op, symbol, number: 0, entry: 0, blocks, parts, has_loop }
    }
}

struct Finder<'a> {
    ir: &'a Ir,
    around: &'a Surroundings,
    /// The scope of each function.
    ids: Map<Op, ScopeId>,
    /// For the function that is being visited.
    numbers: Map<Op, usize>,
    scopes: Vec<Scope>,
    blocks: Vec<SurveyedBlock>,
}

impl Finder<'_> {
    fn visit(&mut self, id: ScopeId) {
        let ir = self.ir;
        for block in self.scopes[id].op.regions(ir).into_iter().flat_map(|it| it.blocks(ir)) {
            let mut ops = Vec::new();
            for op in block.ops(ir) {
                ops.push(op);
                if !is_control(ir, op) {
                    op.walk(ir, &mut |inner| {
                        ops.push(inner);
                        if inner.def(ir).has(Traits::CALLABLE) { Walk::Skip } else { Walk::Enter }
                    });
                }
            }
            let own = self.blocks.len();
            self.blocks.push(SurveyedBlock { block, ops: ops.clone() });
            self.scopes[id].blocks.push(own);
            for op in ops {
                let part = match Kind::of(ir, op).filter(|_| op.block(ir) == Some(block)) {
                    Some(kind) => Some(self.add(kind, op, id, own)),
                    None => self.callee(op),
                };
                self.scopes[id].parts.extend(part.map(|scope| Part { scope, block: own }));
            }
        }
    }

    fn add(&mut self, kind: Kind, op: Op, parent: ScopeId, entry: BlockId) -> ScopeId {
        let (id, number) = (self.scopes.len(), self.numbers[&op]);
        let scope = Scope::new(kind, op, self.scopes[parent].symbol);
        self.scopes.push(Scope { number, entry, ..scope });
        self.visit(id);
        id
    }

    fn callee(&self, op: Op) -> Option<ScopeId> {
        self.ids.get(&any_call(self.ir, op)?.definition(self.ir, self.around)?).copied()
    }
}

/// A call, or an `invoke`.
pub(super) fn any_call(ir: &Ir, op: Op) -> Option<Call> {
    Call::of(ir, op).or_else(|| {
        let callee = op.attr(ir, "callee").and_then(Attr::as_symbol);
        Some(Call { callee, arguments: llvm::CallSite::of(ir, op)?.arguments(ir) })
    })
}

/// Puts a scope in `order` after its parts, and cuts the calls that close a cycle.
fn sort(id: ScopeId, scopes: &mut [Scope], is_seen: &mut [bool], order: &mut Set<ScopeId>) {
    if std::mem::replace(&mut is_seen[id], true) {
        return;
    }
    let mut parts = std::mem::take(&mut scopes[id].parts);
    parts.retain(|part| {
        sort(part.scope, scopes, is_seen, order);
        order.contains(&part.scope)
    });
    scopes[id].has_loop |= parts.iter().any(|part| scopes[part.scope].has_loop);
    scopes[id].parts = parts;
    order.insert(id);
}

fn escaped(program: &Program) -> Set<Name> {
    let ir = &program.ir;
    let attrs = program.module.descendants(ir).into_iter().flat_map(|op| op.attrs(ir));
    let values = attrs
        .filter(|(key, _)| &**key != "callee")
        .flat_map(|(_, value)| value.as_array().unwrap_or_default().iter().copied().chain([value]));
    values.filter_map(Attr::as_symbol).collect()
}
