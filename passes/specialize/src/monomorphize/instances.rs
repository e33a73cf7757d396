//! The instances that have been asked for, and the chain of requests that led to each.

use std::{fmt, iter::successors};

use weftc_core::{Attr, Diagnostic, Loc, Map, Name, Op};
use weftc_llzk::{Bindings, StructType};

use super::MAIN;
use crate::Discovered;

/// The instances that are shown at each end of a long chain.
const CHAIN_END: usize = 4;
/// The characters that are shown of an instance's arguments.
const LABEL_LENGTH: usize = 200;

/// What identifies an instance.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub(super) source: Op,
    /// The source's path from the top module.
    pub(super) path: Attr,
    /// An array of normalized arguments, spelled from the top module and with no clone among them.
    pub(super) arguments: Attr,
}

impl Key {
    pub(super) fn arguments(self) -> &'static [Attr] {
        self.arguments.as_array().unwrap_or_default()
    }

    pub(super) fn as_struct(self) -> StructType<'static> {
        StructType { name: self.path, arguments: self.arguments() }
    }
}

/// `@Template::@Name<[arguments]>` between backticks.
impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ty = self.as_struct().ty().to_string();
        let label = ty.split_once('<').and_then(|(_, rest)| rest.strip_suffix('>')).unwrap_or(&ty);
        match label.char_indices().nth(LABEL_LENGTH) {
            Some((cut, _)) => write!(f, "`{}...`", &label[..cut]),
            None => write!(f, "`{label}`"),
        }
    }
}

pub(super) struct Instance {
    pub(super) key: Key,
    /// The source, or the clone that an earlier run made of it.
    pub(super) body: Op,
    /// Whether `body` is a clone already, and is edited in place.
    pub(super) is_reused: bool,
    /// The params, and the exprs that are known, spelled as `body` does.
    pub(super) bindings: Bindings,
    pub(super) id: i64,
    pub(super) name: Name,
    /// The first instance to ask for this one, and where it did.
    pub(super) requester: Option<Key>,
    pub(super) site: Loc,
    /// `None` for a function that only untaken branches call.
    pub(super) explored: Option<Discovered>,
    /// The free calls that go to a clone, if there is one.
    pub(super) callees: Vec<(Op, Key)>,
}

impl Instance {
    pub(super) fn visits(&self, op: Op) -> bool {
        self.explored.as_ref().is_some_and(|found| op == self.body || found.visited.contains(&op))
    }
}

/// In the order of their first requests.
#[derive(Default)]
pub(super) struct Instances(Map<Key, Instance>);

impl Instances {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Instance> {
        self.0.values()
    }

    pub(super) fn get(&self, key: Key) -> Option<&Instance> {
        self.0.get(&key)
    }

    /// Adds an instance, and gives its position.
    pub(super) fn push(&mut self, instance: Instance) -> usize {
        self.0.insert_full(instance.key, instance).0
    }

    /// `innermost`, the instance that asked for it, and so on to the entry.
    pub(super) fn chain(&self, innermost: Option<Key>) -> impl Iterator<Item = &Instance> {
        let find = |key: Option<Key>| self.get(key?);
        successors(find(innermost), move |instance| find(instance.requester))
    }

    /// Notes the chain of `innermost` on an error that arose in it.
    pub(super) fn trace(&self, mut error: Diagnostic, innermost: Option<Key>) -> Diagnostic {
        let chain: Vec<_> = self.chain(innermost).collect();
        let count = chain.len().saturating_sub(2 * CHAIN_END);
        let hidden = if count > 1 { CHAIN_END..CHAIN_END + count } else { 0..0 };
        for (depth, Instance { key, requester, site, .. }) in chain.into_iter().enumerate() {
            error = match requester {
                None => error.with_note(*site, format!("in {key}, which `{MAIN}` names")),
                _ if !hidden.contains(&depth) => {
                    error.with_note(*site, format!("in {key}, which is needed here"))
                }
                _ if depth == hidden.start => {
                    error.with_note(Loc::Unknown, format!("through {count} more instances"))
                }
                _ => error,
            };
        }
        error
    }
}

impl std::ops::Index<usize> for Instances {
    type Output = Instance;

    fn index(&self, position: usize) -> &Instance {
        &self.0[position]
    }
}

impl std::ops::IndexMut<usize> for Instances {
    fn index_mut(&mut self, position: usize) -> &mut Instance {
        &mut self.0[position]
    }
}
