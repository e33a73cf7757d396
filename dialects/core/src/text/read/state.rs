//! The parts of an op that have been read so far.

use smallvec::SmallVec;

use super::Operand;
use crate::{
    Attr, Block, Loc, Name, NamedAttr, OpDef, Result, Traits, Type,
    declare::{Arity, Group, OPERAND_SEGMENTS},
    fail,
};

type Types = SmallVec<[Type; 2]>;

/// An op that is being read. Operands and types are added to its declared groups, by name.
///
/// A type that is never given is inferred from the op's constraints, traits and type rules.
pub struct OpState<'a> {
    def: &'static OpDef,
    loc: Loc,
    operands: SmallVec<[SmallVec<[Operand<'a>; 1]>; 3]>,
    /// For the operand groups, and then the result groups.
    types: SmallVec<[Option<Types>; 4]>,
    pub(super) attrs: Vec<NamedAttr>,
    pub(super) regions: Vec<Vec<Block>>,
    pub(super) successors: Vec<Block>,
}

/// Operands with their types, and the types of the results.
pub(super) type Signature<'a> = (SmallVec<[(Operand<'a>, Type); 4]>, Types);

/// Quicker than `smallvec![..; count]`, which clones.
fn defaults<T: Default, const N: usize>(count: usize) -> SmallVec<[T; N]> {
    let mut items = SmallVec::from_buf(std::array::from_fn(|_| T::default()));
    items.resize_with(count, T::default);
    items
}

impl<'a> OpState<'a> {
    pub(super) fn new(def: &'static OpDef, loc: Loc) -> Self {
        Self {
            def,
            loc,
            operands: defaults(def.operands.len()),
            types: defaults(def.operands.len() + def.results.len()),
            attrs: Vec::new(),
            regions: Vec::new(),
            successors: Vec::new(),
        }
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
        self.types[self.index(self.named(group))].as_deref().unwrap_or_default()
    }

    pub fn operand_count(&self, group: &str) -> usize {
        self.operands[self.index(self.named(group))].len()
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
        self.operands[group].extend(operands);
    }

    pub(in crate::text) fn add_types(
        &mut self,
        group: Group,
        types: impl IntoIterator<Item = Type>,
    ) {
        let index = self.index(group);
        self.types[index].get_or_insert_default().extend(types);
    }

    /// How many types a group needs, if that is known yet.
    pub(in crate::text) fn size(&self, group: Group) -> Option<usize> {
        match group {
            _ if group.declared(self.def).arity == Arity::One => Some(1),
            Group::Operand(index) => Some(self.operands[index].len()),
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
    pub(super) fn finish(&mut self) -> Result<Signature<'a>> {
        let def = self.def;
        let groups = (0..def.operands.len())
            .map(Group::Operand)
            .chain((0..def.results.len()).map(Group::Result));
        let mut signature = Signature::default();
        for group in groups {
            let name = group.declared(def).name;
            let inferred;
            let types: &[Type] = match (&self.types[self.index(group)], self.size(group)) {
                (Some(types), _) => types,
                (None, None | Some(0)) => &[],
                (None, Some(size)) => {
                    let Some(ty) = self.infer(group, self.types.len()) else {
                        fail!(
                            self.loc,
                            "nothing gives the type of `{name}` in this `{}`",
                            def.name
                        );
                    };
                    inferred = Types::from_elem(ty, size);
                    &inferred
                }
            };
            let Group::Operand(index) = group else {
                signature.1.extend_from_slice(types);
                continue;
            };
            let operands = &self.operands[index];
            if operands.len() != types.len() {
                let (values, types) = (operands.len(), types.len());
                fail!(
                    self.loc,
                    "`{name}` of `{}` needs a type for each value, but has {types} for {values}",
                    def.name
                );
            }
            operands.iter().zip(types).for_each(|(&operand, &ty)| signature.0.push((operand, ty)));
        }
        if def.has_operand_segments() {
            let sizes = Attr::int_array(32, self.operands.iter().map(|group| group.len() as i64));
            self.attrs.retain(|(key, _)| &**key != OPERAND_SEGMENTS);
            self.attr(OPERAND_SEGMENTS, sizes);
        }
        Ok(signature)
    }

    /// `fuel` bounds the chain of rules, which may form a cycle.
    fn infer(&self, group: Group, fuel: usize) -> Option<Type> {
        let def = self.def;
        let declared = group.declared(def);
        let first = |types: &Option<Types>| types.as_ref()?.first().copied();
        let peers = match group {
            _ if def.has(Traits::SAME_TYPE) => &self.types[..],
            Group::Operand(_) if def.has(Traits::SAME_OPERAND_TYPES) => {
                &self.types[..def.operands.len()]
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
        first(&self.types[self.index(group)])
            .or_else(|| declared.constraint.only.map(|only| only()))
            .or_else(|| peers.iter().find_map(first))
            .or_else(by_rule)
    }
}
