//! The parts of an op that have been read so far.

use super::Operand;
use crate::{
    Attr, Block, Diagnostic, Loc, Name, NamedAttr, OpDef, Result, Traits, Type, Value,
    declare::{Arity, Group, OPERAND_SEGMENTS},
    fail,
};

/// An op that is being read. Operands and types are added to its declared groups, by name.
///
/// A type that is never given is inferred from the op's constraints, traits and type rules.
pub struct OpState<'a> {
    def: &'static OpDef,
    loc: Loc,
    /// The operand groups, then the result groups, then empty ones that earlier ops have left.
    groups: Vec<GroupState<'a>>,
    pub(super) attrs: Vec<NamedAttr>,
    pub(super) regions: Vec<Vec<Block>>,
    pub(super) successors: Vec<Block>,
    /// All operands and results in order, once their types are settled.
    pub(super) typed_operands: Vec<(Operand<'a>, Type)>,
    pub(super) results: Vec<Type>,
    /// What `typed_operands` name.
    pub(super) values: Vec<Value>,
}

#[derive(Default)]
struct GroupState<'a> {
    operands: Vec<Operand<'a>>,
    types: Vec<Type>,
    /// Whether the text has given the types, even if as none.
    is_typed: bool,
}

impl<'a> OpState<'a> {
    pub(super) fn new(def: &'static OpDef, loc: Loc) -> Self {
        let mut state = Self {
            def,
            loc,
            groups: Vec::new(),
            attrs: Vec::new(),
            regions: Vec::new(),
            successors: Vec::new(),
            typed_operands: Vec::new(),
            results: Vec::new(),
            values: Vec::new(),
        };
        state.restart(def, loc);
        state
    }

    /// Begins another op, in the memory of this one.
    pub(super) fn restart(&mut self, def: &'static OpDef, loc: Loc) {
        let used = group_count(self.def);
        for group in self.groups.iter_mut().take(used) {
            group.operands.clear();
            group.types.clear();
            group.is_typed = false;
        }
        if self.groups.len() < group_count(def) {
            self.groups.resize_with(group_count(def), GroupState::default);
        }
        (self.def, self.loc) = (def, loc);
        self.attrs.clear();
        self.regions.clear();
        self.successors.clear();
        self.typed_operands.clear();
        self.results.clear();
        self.values.clear();
    }

    pub fn def(&self) -> &'static OpDef {
        self.def
    }

    pub fn loc(&self) -> Loc {
        self.loc
    }

    /// Appends to an operand group.
    pub fn operands(&mut self, group: &str, operands: impl IntoIterator<Item = Operand<'a>>) {
        self.add_operands(self.index(self.named(group)), operands);
    }

    /// Appends to the types of an operand or result group.
    pub fn types(&mut self, group: &str, types: impl IntoIterator<Item = Type>) {
        self.add_types(self.named(group), types);
    }

    /// The types that a group has been given so far.
    pub fn types_of(&self, group: &str) -> &[Type] {
        &self.groups[self.index(self.named(group))].types
    }

    pub fn operand_count(&self, group: &str) -> usize {
        self.groups[self.index(self.named(group))].operands.len()
    }

    pub fn attr(&mut self, key: &str, value: Attr) {
        self.attrs.push((Name::new(key), value));
    }

    pub fn attrs(&mut self, attrs: impl IntoIterator<Item = NamedAttr>) {
        self.attrs.extend(attrs);
    }

    /// An attribute that has been read.
    pub fn get(&self, key: &str) -> Option<Attr> {
        self.attrs.iter().find(|(name, _)| &**name == key).map(|&(_, value)| value)
    }

    /// Appends a region. Declared regions that are never added stay empty.
    pub fn region(&mut self, blocks: Vec<Block>) {
        self.regions.push(blocks);
    }

    pub fn successor(&mut self, block: Block) {
        self.successors.push(block);
    }

    pub(in crate::text) fn set_region(&mut self, index: usize, blocks: Vec<Block>) {
        self.regions.resize(self.regions.len().max(index + 1), Vec::new());
        self.regions[index] = blocks;
    }

    pub(in crate::text) fn add_operands(
        &mut self,
        group: usize,
        operands: impl IntoIterator<Item = Operand<'a>>,
    ) {
        self.groups[group].operands.extend(operands);
    }

    pub(in crate::text) fn add_types(
        &mut self,
        group: Group,
        types: impl IntoIterator<Item = Type>,
    ) {
        let index = self.index(group);
        let group = &mut self.groups[index];
        group.types.extend(types);
        group.is_typed = true;
    }

    /// How many types a group needs, if that is known yet.
    pub(in crate::text) fn size(&self, group: Group) -> Option<usize> {
        match group {
            _ if group.declared(self.def).arity == Arity::One => Some(1),
            Group::Operand(index) => Some(self.groups[index].operands.len()),
            Group::Result(_) => None,
        }
    }

    fn named(&self, name: &str) -> Group {
        self.def
            .group(name)
            .unwrap_or_else(|| panic!("`{}` declares no group `{name}`", self.def.name))
    }

    fn index(&self, group: Group) -> usize {
        match group {
            Group::Operand(index) => index,
            Group::Result(index) => self.def.operands.len() + index,
        }
    }

    /// Infers the missing types, and flattens the groups.
    pub(super) fn finish(&mut self) -> Result<()> {
        let def = self.def;
        for index in 0..group_count(def) {
            let group = match index.checked_sub(def.operands.len()) {
                None => Group::Operand(index),
                Some(index) => Group::Result(index),
            };
            let GroupState { operands, types, is_typed } = &self.groups[index];
            let name = group.declared(def).name;
            if !is_typed && self.size(group).is_some_and(|size| size > 0) {
                let Some(ty) = self.infer(group, group_count(def)) else {
                    fail!(self.loc, "nothing gives the type of `{name}` in this `{}`", def.name);
                };
                match group {
                    Group::Result(_) => self.results.push(ty),
                    Group::Operand(_) if Some(operands.len()) != self.size(group) => {
                        return Err(self.miscounted(name, 1, operands.len()));
                    }
                    Group::Operand(_) => {
                        self.typed_operands.extend(operands.iter().map(|&operand| (operand, ty)))
                    }
                }
            } else if let Group::Result(_) = group {
                self.results.extend(types.iter().copied());
            } else if operands.len() == types.len() {
                self.typed_operands.extend(operands.iter().copied().zip(types.iter().copied()));
            } else {
                return Err(self.miscounted(name, types.len(), operands.len()));
            }
        }
        if def.has_operand_segments() {
            let groups = self.groups[..def.operands.len()].iter();
            let sizes = Attr::int_array(32, groups.map(|group| group.operands.len() as i64));
            self.attrs.retain(|(key, _)| &**key != OPERAND_SEGMENTS);
            self.attr(OPERAND_SEGMENTS, sizes);
        }
        Ok(())
    }

    fn miscounted(&self, group: &str, types: usize, values: usize) -> Diagnostic {
        let op = self.def.name;
        let message = format!(
            "`{group}` of `{op}` needs a type for each value, but has {types} for {values}"
        );
        Diagnostic::error(self.loc, message)
    }

    /// `fuel` bounds the chain of rules, which may form a cycle.
    fn infer(&self, group: Group, fuel: usize) -> Option<Type> {
        let def = self.def;
        let declared = group.declared(def);
        let first = |group: &GroupState| group.types.first().copied();
        let peers = match group {
            _ if def.has(Traits::SAME_TYPE) => &self.groups[..group_count(def)],
            Group::Operand(_) if def.has(Traits::SAME_OPERAND_TYPES) => {
                &self.groups[..def.operands.len()]
            }
            _ => &[],
        };
        let by_rule = || {
            def.type_rules.iter().filter(|rule| rule.target == declared.name).find_map(|rule| {
                let source = match def.group(rule.source) {
                    Some(source) => self.infer(source, fuel.checked_sub(1)?),
                    None => self.get(rule.source)?.value_type(),
                };
                source.map(rule.derive)
            })
        };
        first(&self.groups[self.index(group)])
            .or_else(|| declared.constraint.only.map(|only| only()))
            .or_else(|| peers.iter().find_map(first))
            .or_else(by_rule)
    }
}

fn group_count(def: &OpDef) -> usize {
    def.operands.len() + def.results.len()
}
