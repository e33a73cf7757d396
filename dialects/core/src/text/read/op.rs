//! Ops, in their generic and custom forms.

use std::ops::{Deref, DerefMut};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{OpState, Operand, Parser, location::TrailingLoc, scope::Scopes};
use crate::{
    Attr, Block, Ir, Loc, NewOp, Op, OpDef, Position, Result, Traits, Value,
    declare::{Arity, OPERAND_SEGMENTS, Syntax},
    fail,
    ir::Parts,
    text::{OPAQUE_PROPERTIES, format::Formats, limits},
};

/// How MLIR spelled [`OPERAND_SEGMENTS`] before version 17.
const OLD_OPERAND_SEGMENTS: &str = "operand_segment_sizes";

/// Reads ops. It has all the methods of a [`Parser`] too.
pub struct OpParser<'a> {
    parser: Parser<'a>,
    pub(super) ir: Ir,
    pub(super) scopes: Scopes<'a>,
    pub(in crate::text) formats: Formats,
    /// The dialects whose ops need no prefix here, innermost last.
    default_dialects: Vec<&'static str>,
    deferred_locs: Vec<(Located, &'a str, usize)>,
    default_attrs: FxHashMap<(&'static OpDef, usize), Attr>,
    /// The states of ops that are done, kept for their memory. Each is boxed as it moves often.
    #[allow(clippy::vec_box)]
    spare_states: Vec<Box<OpState<'a>>>,
}

#[derive(Clone, Copy)]
pub(super) enum Located {
    Op(Op),
    Argument(Value),
}

impl<'a> Deref for OpParser<'a> {
    type Target = Parser<'a>;

    fn deref(&self) -> &Parser<'a> {
        &self.parser
    }
}

impl<'a> DerefMut for OpParser<'a> {
    fn deref_mut(&mut self) -> &mut Parser<'a> {
        &mut self.parser
    }
}

impl<'a> OpParser<'a> {
    pub(super) fn new(parser: Parser<'a>) -> Self {
        Self {
            parser,
            ir: Ir::new(),
            scopes: Scopes::default(),
            formats: Formats::default(),
            default_dialects: vec!["builtin"],
            deferred_locs: Vec::new(),
            default_attrs: FxHashMap::default(),
            spare_states: Vec::new(),
        }
    }

    /// Takes an attribute dictionary for `op` if one comes next.
    pub fn attr_dict(&mut self, op: &mut OpState) -> Result<()> {
        if self.peek_dictionary() { self.dictionary_into(&mut op.attrs) } else { Ok(()) }
    }

    /// Takes `attributes {...}` if that comes next.
    pub fn attr_dict_with_keyword(&mut self, op: &mut OpState) -> Result<()> {
        if self.eat("attributes") { self.dictionary_into(&mut op.attrs) } else { Ok(()) }
    }

    /// Ends a region with the op that `terminator` builds, unless it has a terminator already.
    pub fn ensure_terminator(&mut self, op: &OpState, blocks: &mut Vec<Block>, terminator: NewOp) {
        let ir = &mut self.ir;
        if blocks.is_empty() {
            blocks.push(Block::detached(ir, &[]));
        }
        let last = blocks[blocks.len() - 1];
        if last.terminator(ir).is_none() {
            let terminator = terminator.loc(op.loc()).create(ir);
            terminator.move_to(ir, Position::End(last));
            for region in terminator.regions(ir) {
                region.add_block(ir, &[]);
            }
        }
    }

    pub(super) fn op(&mut self) -> Result<Op> {
        let start = self.position;
        let mut names = SmallVec::<[(Operand, u32); 1]>::new();
        while self.peek("%") {
            let name =
                Operand { position: self.position, name: self.suffix(b'%', "a value")?, number: 0 };
            names.push((name, if self.eat(":") { self.integer()? } else { 1 }));
            if !self.eat(",") {
                self.expect("=")?;
                break;
            }
        }
        let loc = self.loc();
        let mut state = if self.peek("\"") { self.generic(loc)? } else { self.custom(loc)? };
        let (operands, results) = (state.typed_operands.len(), state.results.len());
        self.at_most(start, results, limits::VALUES, "an op", "results")?;
        self.at_most(start, operands, limits::OPERANDS, "an op", "operands")?;
        self.at_most(start, state.successors.len(), limits::OPERANDS, "an op", "successors")?;
        let named: u64 = names.iter().map(|&(_, count)| u64::from(count)).sum();
        if !names.is_empty() && named != results as u64 {
            let name = state.def().name;
            let message =
                format!("the results of `{name}` number {results}, but their names {named}");
            return Err(self.error_at(start, message));
        }
        let op = self.create(&mut state)?;
        let mut index = 0;
        for &(name, count) in &names {
            for number in 0..count {
                let (value, ty) = (op.result(&self.ir, index), state.results[index]);
                self.define(Operand { number, ..name }, value, ty)?;
                index += 1;
            }
        }
        self.spare_states.push(state);
        Ok(op)
    }

    fn start(&mut self, def: &'static OpDef, loc: Loc) -> Box<OpState<'a>> {
        let Some(mut state) = self.spare_states.pop() else {
            return Box::new(OpState::new(def, loc));
        };
        state.restart(def, loc);
        state
    }

    /// Makes the op that has been read, and takes the location after it.
    fn create(&mut self, state: &mut OpState<'a>) -> Result<Op> {
        self.settle_attrs(state)?;
        for &(operand, ty) in &state.typed_operands {
            state.values.push(self.resolve(operand, ty)?);
        }
        let trailing = self.trailing_loc(state.loc())?;
        let parts = Parts {
            def: state.def(),
            loc: if let TrailingLoc::Known(loc) = trailing { loc } else { state.loc() },
            attrs: &state.attrs,
            operands: &state.values,
            results: &state.results,
            successors: &state.successors,
            regions: state.regions.len(),
        };
        let op = parts.create(&mut self.ir);
        if let TrailingLoc::Deferred { .. } = trailing {
            self.locate(Located::Op(op), trailing);
        }
        for (index, blocks) in state.regions.iter().enumerate() {
            let region = op.region(&self.ir, index);
            blocks.iter().for_each(|block| block.move_to_end(&mut self.ir, region));
        }
        Ok(op)
    }

    fn custom(&mut self, loc: Loc) -> Result<Box<OpState<'a>>> {
        let word = self.peek_word().ok_or_else(|| self.expected("an op"))?;
        let in_dialect = |dialect| OpDef::lookup(&format!("{dialect}.{word}"));
        let Some(def) =
            OpDef::lookup(word).or_else(|| self.default_dialects.iter().rev().find_map(in_dialect))
        else {
            if !word.contains('.') {
                return Err(self.expected("an op").with_suggestion(OpDef::did_you_mean(word)));
            }
            self.admit_unknown("op", "", word, self.position)?;
            fail!(loc, "`{word}` is not registered, so only its generic form can be read");
        };
        self.advance(word.len());
        let mut state = self.start(def, loc);
        let outer_dialects = self.default_dialects.len();
        if def.has(Traits::DEFAULT_DIALECT) {
            self.default_dialects.push(def.dialect());
        }
        match def.syntax {
            Syntax::Generic => fail!(loc, "`{}` has only a generic form", def.name),
            Syntax::Format(format) => self.format(&mut state, format)?,
            Syntax::Custom { parse, .. } => parse(self, &mut state)?,
        }
        self.default_dialects.truncate(outer_dialects);
        if state.regions.len() < def.regions.len() {
            state.regions.resize(def.regions.len(), Vec::new());
        }
        state.finish().map(|()| state)
    }

    fn generic(&mut self, loc: Loc) -> Result<Box<OpState<'a>>> {
        let (start, name) = (self.position, self.name()?);
        let def = match OpDef::lookup(&name) {
            Some(def) => def,
            None if name.is_empty() => fail!(loc, "an op's name cannot be empty"),
            None => {
                self.admit_unknown("op", "", &name, start).map(|()| OpDef::unregistered(name))?
            }
        };
        let mut state = self.start(def, loc);
        let operands = self.list("(", ")", Parser::operand)?;
        if self.eat("[") {
            self.each_until("]", |p| p.successor().map(|block| state.successor(block)))?;
        }
        if self.eat("<") {
            if def.has(Traits::UNREGISTERED) {
                state.attr(OPAQUE_PROPERTIES, self.attr()?);
            } else {
                self.dictionary_into(&mut state.attrs)?;
            }
            self.expect(">")?;
        }
        if self.eat("(") {
            let outer_dialects = self.default_dialects.len();
            self.default_dialects.extend(def.has(Traits::DEFAULT_DIALECT).then(|| def.dialect()));
            self.each_until(")", |p| p.blocks(&[], false).map(|blocks| state.region(blocks)))?;
            self.default_dialects.truncate(outer_dialects);
        }
        self.attr_dict(&mut state)?;
        for upgrade in def.attrs.iter().filter_map(|slot| slot.constraint.upgrade) {
            upgrade(&mut state.attrs);
        }
        self.expect(":")?;
        let (start, ty) = (self.position, self.ty()?);
        let Some((inputs, results)) =
            ty.signature().filter(|(inputs, _)| inputs.len() == operands.len())
        else {
            let message =
                format!("expected a function type with {} inputs, found {ty}", operands.len());
            return Err(self.error_at(start, message));
        };
        state.typed_operands.extend(operands.into_iter().zip(inputs.iter().copied()));
        state.results.extend(results);
        Ok(state)
    }

    /// Takes one or more items with commas between, and then `close`.
    pub(crate) fn each_until(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        item(self)?;
        while self.eat(",") {
            item(self)?;
        }
        self.close_list(close)
    }

    /// Sorts the attributes, and gives a default one spelling: a required attribute states it, and
    /// an optional one omits it.
    fn settle_attrs(&mut self, state: &mut OpState) -> Result<()> {
        let def = state.def();
        if def.has_operand_segments()
            && let Some(old) =
                state.attrs.iter_mut().find(|(key, _)| &**key == OLD_OPERAND_SEGMENTS)
        {
            old.0 = OPERAND_SEGMENTS.into();
        }
        state.attrs.sort_by_key(|&(key, _)| key);
        if let Some(&[(key, _), _]) = state.attrs.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            fail!(state.loc(), "`{}` is given the attribute `{key}` twice", def.name);
        }
        for (index, slot) in def.attrs.iter().enumerate() {
            let Some(default) = slot.constraint.default else { continue };
            let mut default = || *self.default_attrs.entry((def, index)).or_insert_with(default);
            match state.get(slot.name) {
                None if slot.arity == Arity::One => {
                    let place = state.attrs.partition_point(|(key, _)| &**key < slot.name);
                    state.attrs.insert(place, (slot.name.into(), default()));
                }
                Some(value) if slot.arity != Arity::One && value == default() => {
                    state.attrs.retain(|(key, _)| &**key != slot.name);
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn locate(&mut self, target: Located, loc: TrailingLoc<'a>) {
        match (loc, target) {
            (TrailingLoc::Known(loc), Located::Op(op)) => op.set_loc(&mut self.ir, loc),
            (TrailingLoc::Known(loc), Located::Argument(value)) => value.set_loc(&mut self.ir, loc),
            (TrailingLoc::Deferred { alias, position }, _) => {
                self.deferred_locs.push((target, alias, position))
            }
        }
    }

    pub(super) fn resolve_deferred_locs(&mut self) -> Result<()> {
        for (target, alias, position) in std::mem::take(&mut self.deferred_locs) {
            let loc = self.aliased_loc(alias, position)?;
            self.locate(target, TrailingLoc::Known(loc));
        }
        Ok(())
    }
}
