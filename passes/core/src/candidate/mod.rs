//! Immutable whole programs.

mod digest;
mod draft;
mod frozen;
mod item;

use std::{any::Any, fmt, sync::Arc};

use weftc_core::{Attr, Loc, Map, Name, NamedAttr, Op, Program, Result, verify};

pub use digest::Identity;
pub use draft::Draft;
pub use item::Item;

use self::{
    digest::{Digest, Encoder},
    frozen::Frozen,
};
use crate::{Decision, Edge, extensions::Extensions};

/// Changes whenever equal programs would get a new identity.
const IDENTITY_FORMAT: &str = "weft candidate 1";

/// A verified, immutable whole program with the decisions that led to it. It is cheap to clone.
#[derive(Clone)]
pub struct Candidate {
    contents: Arc<Contents>,
    lineage: Arc<[Edge]>,
    facts: Extensions,
}

struct Contents {
    module_loc: Loc,
    module_attrs: Vec<NamedAttr>,
    /// It holds the resources that attributes refer to.
    file_metadata: String,
    items: Vec<Arc<Item>>,
    /// Where each symbol is among the items.
    positions: Map<Name, usize>,
    identity: Identity,
}

impl Candidate {
    /// Verifies a program and freezes it, with no lineage.
    pub fn new(program: &Program) -> Result<Self> {
        verify(&program.ir, *program.module)?;
        Ok(Self::of_verified(program))
    }

    pub(crate) fn of_verified(program: &Program) -> Self {
        let freeze = |op| Frozen::of(&program.ir, op).expect("a verified item is self-contained");
        let item = |op| Arc::new(Item::new(freeze(op), op == *program.module));
        let items = split(program).into_iter().map(item).collect();
        let contents = Arc::new(Contents::new(program, items));
        Self { contents, lineage: Arc::default(), facts: Extensions::default() }
    }

    /// The same for programs that differ only in locations and the names of values, blocks and
    /// private symbols.
    pub fn identity(&self) -> Identity {
        self.contents.identity
    }

    pub fn lineage(&self) -> &[Edge] {
        &self.lineage
    }

    pub fn decisions(&self) -> impl Iterator<Item = &Decision> {
        self.lineage.iter().map(|edge| &edge.decision)
    }

    /// The top-level ops, in order.
    pub fn items(&self) -> impl Iterator<Item = &Item> {
        self.contents.items.iter().map(|item| &**item)
    }

    /// Whether the symbol `name`, and each that it names, is the very one that `other` has.
    pub fn shares_with(&self, other: &Self, name: Name) -> bool {
        let [own, others] = [self, other].map(|candidate| {
            let Contents { items, positions, .. } = &*candidate.contents;
            move |name: &Name| Some(&items[*positions.get(name)?])
        });
        let is_shared = |name: &Name| own(name).map(Arc::as_ptr) == others(name).map(Arc::as_ptr);
        is_shared(&name) && own(&name).is_some_and(|item| item.references().iter().all(is_shared))
    }

    /// An editable copy of the whole program. [`Self::edit`] copies only part.
    pub fn thaw(&self) -> Program {
        self.edit(|_| true).program
    }

    /// Keeps something that was worked out about this candidate, such as its lowered form.
    /// It is no part of the identity, and children do not inherit it.
    pub fn with_fact<T: Any + Send + Sync>(mut self, fact: T) -> Self {
        self.facts.insert(Arc::new(fact));
        self
    }

    pub fn fact<T: Any>(&self) -> Option<&T> {
        self.facts.get()
    }
}

impl fmt::Debug for Candidate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} {:?}", self.identity(), self.decisions().collect::<Vec<_>>())
    }
}

/// The ops to freeze one by one. Top-level ops that share values stay together in their module.
fn split(program: &Program) -> Vec<Op> {
    let ops = program.body().op_list(&program.ir);
    if ops.iter().any(|op| op.is_used(&program.ir)) { vec![*program.module] } else { ops }
}

impl Contents {
    fn new(program: &Program, items: Vec<Arc<Item>>) -> Self {
        let module_attrs = program.module.attrs(&program.ir);
        let named = items.iter().enumerate().filter_map(|(i, item)| Some((item.symbol_name()?, i)));
        let positions: Map<Name, usize> = named.collect();
        let is_private: Vec<bool> = items.iter().map(|item| item.is_private()).collect();

        let symbol = |encoder: &mut Encoder, name: Name| match positions.get(&name) {
            Some(&index) if is_private[index] => encoder.number(index + 1),
            _ => {
                encoder.number(0);
                encoder.text(&name);
            }
        };
        let digest = |encoder: &mut Encoder, digest: &Digest| {
            encoder.part(digest);
            digest.symbols.iter().for_each(|&name| symbol(encoder, name));
        };
        let mut encoder = Encoder::default();
        encoder.text(IDENTITY_FORMAT);
        encoder.text(&program.ir.file_metadata);
        digest(&mut encoder, &Digest::of_attr(Attr::dictionary(module_attrs.iter().copied())));
        for item in &items {
            digest(&mut encoder, &item.digest);
            symbol(&mut encoder, item.symbol_name().unwrap_or_else(|| Name::new("")));
        }
        let identity = Identity(encoder.finish().hash);
        Self {
            module_loc: program.module.loc(&program.ir),
            module_attrs,
            file_metadata: program.ir.file_metadata.clone(),
            items,
            positions,
            identity,
        }
    }

    fn empty_program(&self) -> Program {
        let mut program = Program::empty(self.module_loc);
        program.ir.file_metadata.clone_from(&self.file_metadata);
        for &(key, value) in &self.module_attrs {
            program.module.set_attr(&mut program.ir, &key, value);
        }
        program
    }
}
