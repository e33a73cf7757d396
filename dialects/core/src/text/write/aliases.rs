//! Aliases.
//!
//! An alias's name depends on all that the file holds, so a use leaves a hole in the text. The
//! definitions are printed from a work list, and never by recursion, because debug information forms
//! chains of any length. Then the aliases are ordered and named as MLIR does it, and the holes filled.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Printer;
use crate::{Attr, Loc, Map, Type};

/// Whatever nests deeper gets an alias, so that the parser can read it back.
const MAX_INLINE_DEPTH: usize = 64;
/// Whatever prints longer gets an alias when it recurs, so that sharing cannot blow the text up.
const MAX_REPEATED_LENGTH: usize = 1 << 14;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Entity {
    Attr(Attr),
    Type(Type),
    Loc(Loc),
}

#[derive(Clone, Copy)]
enum Hole {
    /// Only an op's own location may use an alias before it is defined.
    Alias {
        index: usize,
        may_precede: bool,
    },
    Distinct(u64),
}

#[derive(Default)]
pub(super) struct Aliases {
    /// Set for a message, which has no place for definitions.
    is_inline: bool,
    /// Each aliased entity, with the stem of its name.
    stems: Map<Entity, &'static str>,
    /// By their offset in the text.
    holes: Vec<(usize, Hole)>,
    long: FxHashSet<Entity>,
    depth: usize,
}

/// A stretch of the text, with the indices of the holes in it.
#[derive(Clone)]
struct Fragment {
    text: Range<usize>,
    holes: Range<usize>,
}

impl Printer {
    /// Prints one type or attribute on its own.
    pub(crate) fn inline(print: impl FnOnce(&mut Self) -> &mut Self) -> String {
        let mut printer = Self::default();
        printer.aliases.is_inline = true;
        print(&mut printer);
        printer.out
    }

    /// Writes an entity that holds others: through an alias if it has a `stem` or needs one.
    pub(super) fn compound(
        &mut self,
        entity: Entity,
        stem: Option<&'static str>,
        in_full: impl FnOnce(&mut Self) -> &mut Self,
    ) -> &mut Self {
        let aliases = &mut self.aliases;
        let is_unwieldy = aliases.depth >= MAX_INLINE_DEPTH || aliases.long.contains(&entity);
        match stem {
            _ if aliases.is_inline && is_unwieldy => return self.str("..."),
            Some(stem) if !aliases.is_inline => return self.alias(entity, stem, false),
            _ if is_unwieldy => {
                return self.alias(
                    entity,
                    if let Entity::Type(_) = entity { "type" } else { "attr" },
                    false,
                );
            }
            _ => aliases.depth += 1,
        }
        let start = self.out.len();
        in_full(self).aliases.depth -= 1;
        if self.out.len() - start > MAX_REPEATED_LENGTH {
            self.aliases.long.insert(entity);
        }
        self
    }

    pub(super) fn alias(
        &mut self,
        entity: Entity,
        stem: &'static str,
        may_precede: bool,
    ) -> &mut Self {
        let entry = self.aliases.stems.entry(entity);
        let index = entry.index();
        entry.or_insert(stem);
        self.str(if let Entity::Type(_) = entity { "!" } else { "#" });
        self.aliases.holes.push((self.out.len(), Hole::Alias { index, may_precede }));
        self
    }

    pub(super) fn distinct_id(&mut self, id: u64) -> &mut Self {
        if self.aliases.is_inline {
            return self.display(id);
        }
        self.aliases.holes.push((self.out.len(), Hole::Distinct(id)));
        self
    }

    pub(super) fn finish(mut self) -> String {
        if self.aliases.holes.is_empty() {
            return self.out;
        }
        let body = Fragment { text: 0..self.out.len(), holes: 0..self.aliases.holes.len() };
        let mut definitions = Vec::new();
        while let Some((&entity, _)) = self.aliases.stems.get_index(definitions.len()) {
            let (text, holes) = (self.out.len(), self.aliases.holes.len());
            match entity {
                Entity::Attr(attr) => self.str(" = ").attr_in_full(attr),
                Entity::Type(ty) => self.str(" = ").ty_in_full(ty, ""),
                Entity::Loc(loc) => self.str(" = loc(").loc_in_full(loc).str(")"),
            };
            self.str("\n");
            definitions.push(Fragment {
                text: text..self.out.len(),
                holes: holes..self.aliases.holes.len(),
            });
        }
        let order = self.aliases.order(&body, &definitions);
        let is_early = self.aliases.needed_early(&body, &definitions, &order);
        let mut file = File {
            out: Printer {
                out: String::with_capacity(self.out.len() * 9 / 8),
                ..Printer::default()
            },
            names: self.aliases.names(&order),
            distinct_numbers: FxHashMap::default(),
            source: &self,
        };
        let define = |file: &mut File, early: bool| {
            for &index in order.iter().filter(|&&index| is_early[index] == early) {
                file.out.str(if self.aliases.is_type(index) { "!" } else { "#" });
                file.name(index);
                file.append(&definitions[index]);
            }
        };
        define(&mut file, true);
        file.append(&body);
        define(&mut file, false);
        file.out.out
    }
}

impl Aliases {
    fn is_type(&self, index: usize) -> bool {
        matches!(self.stems.get_index(index), Some((Entity::Type(_), _)))
    }

    fn used_in(&self, fragment: &Fragment) -> impl Iterator<Item = (usize, bool)> + use<'_> {
        self.holes[fragment.holes.clone()].iter().filter_map(|&(_, hole)| match hole {
            Hole::Alias { index, may_precede } => Some((index, may_precede)),
            Hole::Distinct(_) => None,
        })
    }

    /// By height, so that each comes after those it uses; then by stem and by first use.
    fn order(&self, body: &Fragment, definitions: &[Fragment]) -> Vec<usize> {
        let mut order = Vec::with_capacity(definitions.len());
        let mut heights = vec![0; definitions.len()];
        let mut path = vec![(None, self.used_in(body))];
        while let Some((owner, uses)) = path.last_mut() {
            match (uses.find(|&(index, _)| heights[index] == 0), *owner) {
                (Some((index, _)), _) => {
                    order.push(index);
                    path.push((Some(index), self.used_in(&definitions[index])));
                }
                (None, None) => break,
                (None, Some(index)) => {
                    let below =
                        self.used_in(&definitions[index]).map(|(used, _)| heights[used]).max();
                    heights[index] = 1 + below.unwrap_or(0);
                    path.pop();
                }
            }
        }
        order.sort_by_key(|&index| (heights[index], !self.is_type(index), self.stems[index]));
        order
    }

    /// Which aliases must be defined before the body.
    fn needed_early(
        &self,
        body: &Fragment,
        definitions: &[Fragment],
        order: &[usize],
    ) -> Vec<bool> {
        let mut is_early = vec![false; definitions.len()];
        self.used_in(body).for_each(|(index, may_precede)| is_early[index] |= !may_precede);
        for &index in order.iter().rev() {
            if is_early[index] {
                self.used_in(&definitions[index]).for_each(|(used, _)| is_early[used] = true);
            }
        }
        is_early
    }

    fn names(&self, order: &[usize]) -> Vec<(&'static str, u32)> {
        let mut counts = FxHashMap::default();
        let mut names = vec![("", 0); order.len()];
        for &index in order {
            let count =
                counts.entry(self.stems[index]).and_modify(|count| *count += 1).or_insert(0);
            names[index] = (self.stems[index], *count);
        }
        names
    }
}

/// The final text, as it is put together.
struct File<'a> {
    source: &'a Printer,
    out: Printer,
    names: Vec<(&'static str, u32)>,
    distinct_numbers: FxHashMap<u64, u32>,
}

impl File<'_> {
    fn name(&mut self, index: usize) {
        match self.names[index] {
            (stem, 0) => self.out.str(stem),
            (stem, number) => self.out.str(stem).number(number),
        };
    }

    fn append(&mut self, fragment: &Fragment) {
        let mut start = fragment.text.start;
        for &(offset, hole) in &self.source.aliases.holes[fragment.holes.clone()] {
            self.out.str(&self.source.out[start..offset]);
            start = offset;
            match hole {
                Hole::Alias { index, .. } => self.name(index),
                Hole::Distinct(id) => {
                    let next = self.distinct_numbers.len() as u32;
                    self.out.number(*self.distinct_numbers.entry(id).or_insert(next));
                }
            }
        }
        self.out.str(&self.source.out[start..fragment.text.end]);
    }
}
