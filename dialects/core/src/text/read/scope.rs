//! Value names, block names and regions.

use std::{collections::hash_map::Entry, fmt};

use rustc_hash::FxHashMap;

use super::{OpParser, OpState, Parser, location::TrailingLoc, op::Located, word::Word};
use crate::{
    Block, Diagnostic, Position, Result, Traits, Type, Value,
    text::{limits, value_table},
};

/// A use of a value by name, as in `%x` or `%x#1`.
#[derive(Clone, Copy)]
pub struct Operand<'a> {
    pub(super) name: &'a str,
    pub(super) number: u32,
    pub(super) position: usize,
}

/// A block argument that an op's own syntax declares.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    name: Operand<'a>,
    pub ty: Type,
    loc: TrailingLoc<'a>,
}

type Key<'a> = (Word<'a>, u32);

impl<'a> Operand<'a> {
    fn key(self) -> Key<'a> {
        (Word(self.name), self.number)
    }
}

impl fmt::Display for Operand<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.number {
            0 => write!(f, "%{}", self.name),
            number => write!(f, "%{}#{number}", self.name),
        }
    }
}

#[derive(Clone, Copy)]
struct Binding {
    value: Value,
    ty: Type,
    /// Of the definition, or else of the first use.
    position: usize,
    /// Whether `value` only stands in for one that is defined later.
    is_forward: bool,
}

struct ValueScope<'a> {
    bindings: FxHashMap<Key<'a>, Binding>,
    forward_count: usize,
}

#[derive(Default)]
struct RegionScope<'a> {
    is_isolated: bool,
    /// The names to forget at its end. An isolated region drops its whole table instead.
    defined: Vec<Key<'a>>,
    /// Each block with the position of its first use, until its label is met.
    blocks: FxHashMap<Word<'a>, (Block, Option<usize>)>,
}

/// The regions that are open, and one table of values for each isolated one among them.
#[derive(Default)]
pub(super) struct Scopes<'a> {
    values: Vec<ValueScope<'a>>,
    regions: Vec<RegionScope<'a>>,
}

impl<'a> Scopes<'a> {
    const OPEN: &'static str = "the file itself is an open scope";

    pub(super) fn enter(&mut self, is_isolated: bool) {
        self.regions.push(RegionScope { is_isolated, ..RegionScope::default() });
        if is_isolated {
            self.values.push(ValueScope { bindings: value_table(), forward_count: 0 });
        }
    }

    fn values(&mut self) -> &mut ValueScope<'a> {
        self.values.last_mut().expect(Self::OPEN)
    }

    fn region(&mut self) -> &mut RegionScope<'a> {
        self.regions.last_mut().expect(Self::OPEN)
    }
}

impl<'a> Parser<'a> {
    pub fn operand(&mut self) -> Result<Operand<'a>> {
        let (position, name) = (self.position, self.suffix(b'%', "a value, as in `%x`")?);
        let has_number = self.byte(0) == b'#' && self.byte(1).is_ascii_digit() && self.eat("#");
        Ok(Operand { name, position, number: if has_number { self.integer()? } else { 0 } })
    }

    /// Takes any number of operands, with commas between.
    pub fn operands(&mut self) -> Result<Vec<Operand<'a>>> {
        let mut operands = Vec::new();
        self.each_operand(|operand| operands.push(operand)).map(|()| operands)
    }

    pub(in crate::text) fn each_operand(&mut self, mut add: impl FnMut(Operand<'a>)) -> Result<()> {
        while self.peek("%") {
            add(self.operand()?);
            let comma = self.position;
            if !(self.eat(",") && self.peek("%")) {
                self.position = comma;
                break;
            }
        }
        Ok(())
    }

    /// Takes `%name: type`, with its location if it states one.
    pub fn argument(&mut self) -> Result<Argument<'a>> {
        let name = self.operand()?;
        self.expect(":")?;
        let ty = self.ty()?;
        self.located_argument(name, ty)
    }

    /// Makes an argument of a name that was read as an operand, and takes a `loc(...)` if one is next.
    pub(crate) fn located_argument(&mut self, name: Operand<'a>, ty: Type) -> Result<Argument<'a>> {
        Ok(Argument { name, ty, loc: self.trailing_loc(self.loc_at(name.position))? })
    }
}

impl<'a> OpParser<'a> {
    /// Makes an argument of a name that was read as an operand.
    pub fn bind(&self, op: &OpState, name: Operand<'a>, ty: Type) -> Argument<'a> {
        Argument { name, ty, loc: TrailingLoc::Known(op.loc()) }
    }

    /// Takes `^name`.
    pub fn successor(&mut self) -> Result<Block> {
        let (position, name) = (self.position, self.suffix(b'^', "a block, as in `^bb1`")?);
        let entry = self.scopes.region().blocks.entry(Word(name));
        Ok(entry.or_insert_with(|| (Block::detached(&mut self.ir, &[]), Some(position))).0)
    }

    /// Takes a region of `op`. If there are `arguments`, its entry block has them and no label.
    pub fn region(&mut self, op: &OpState, arguments: &[Argument<'a>]) -> Result<Vec<Block>> {
        let mut blocks = self.blocks(arguments, op.def().has(Traits::ISOLATED))?;
        if blocks.is_empty() && op.def().has(Traits::SINGLE_BLOCK) {
            blocks.push(Block::detached(&mut self.ir, &[]));
        }
        Ok(blocks)
    }

    pub(super) fn blocks(
        &mut self,
        arguments: &[Argument<'a>],
        is_isolated: bool,
    ) -> Result<Vec<Block>> {
        self.descend()?;
        self.expect("{")?;
        self.scopes.enter(is_isolated);
        let mut blocks = Vec::new();
        if !arguments.is_empty() && self.peek("^") {
            return Err(
                self.error("this entry block has its arguments already, so it takes no label")
            );
        }
        if !arguments.is_empty() || !(self.peek("^") || self.peek("}")) {
            let entry = Block::detached(&mut self.ir, &[]);
            self.add_arguments(entry, arguments)?;
            blocks.push(entry);
        }
        while !self.eat("}") {
            match blocks.last() {
                _ if self.at_end() => return Err(self.expected("`}`")),
                Some(&block) if !self.peek("^") => {
                    self.op()?.move_to(&mut self.ir, Position::End(block))
                }
                _ => blocks.push(self.label()?),
            }
        }
        self.leave_region()?;
        self.ascend();
        Ok(blocks)
    }

    fn label(&mut self) -> Result<Block> {
        let (position, name) = (self.position, self.peek_suffix());
        let block = self.successor()?;
        if self
            .scopes
            .region()
            .blocks
            .get_mut(&Word(name))
            .and_then(|(_, first_use)| first_use.take())
            .is_none()
        {
            return Err(self.error_at(position, format!("the block `^{name}` is defined twice")));
        }
        if self.peek("(") {
            let arguments = self.list("(", ")", Parser::argument)?;
            self.add_arguments(block, &arguments)?;
        }
        self.expect(":")?;
        Ok(block)
    }

    fn add_arguments(&mut self, block: Block, arguments: &[Argument<'a>]) -> Result<()> {
        for (count, argument) in (1..).zip(arguments) {
            self.at_most(argument.name.position, count, limits::VALUES, "a block", "arguments")?;
            if argument.name.number != 0 {
                return Err(
                    self.error_at(argument.name.position, "an argument's name cannot have a `#`")
                );
            }
            let value = block.add_argument(&mut self.ir, argument.ty);
            self.locate(Located::Argument(value), argument.loc);
            self.define(argument.name, value, argument.ty)?;
        }
        Ok(())
    }

    pub(super) fn leave_region(&mut self) -> Result<()> {
        let region = self.scopes.regions.pop().expect(Scopes::OPEN);
        let undefined =
            region.blocks.iter().filter_map(|(name, &(_, first_use))| Some((first_use?, name.0)));
        if let Some((position, name)) = undefined.min() {
            return Err(self
                .error_at(position, format!("the block `^{name}` is not defined in this region")));
        }
        if !region.is_isolated {
            for key in &region.defined {
                self.scopes.values().bindings.remove(key);
            }
            return Ok(());
        }
        let scope = self.scopes.values.pop().expect(Scopes::OPEN);
        if scope.forward_count == 0 { Ok(()) } else { Err(self.undefined_value(&scope)) }
    }

    fn undefined_value(&self, scope: &ValueScope) -> Diagnostic {
        let forward = scope.bindings.iter().filter(|(_, binding)| binding.is_forward);
        let first = forward.map(|(&key, binding)| (binding.position, key)).min();
        let (position, (Word(name), number)) = first.expect("a value is undefined");
        let operand = Operand { name, number, position };
        let is_outside =
            self.scopes.values.iter().any(|outer| outer.bindings.contains_key(&operand.key()));
        let problem =
            if is_outside { "is defined outside this isolated region" } else { "is not defined" };
        self.error_at(position, format!("the value `{operand}` {problem}"))
    }

    pub(super) fn resolve(&mut self, operand: Operand<'a>, ty: Type) -> Result<Value> {
        let scope = self.scopes.values();
        let Some(&binding) = scope.bindings.get(&operand.key()) else {
            let value = Block::detached(&mut self.ir, &[ty]).argument(&self.ir, 0);
            let binding = Binding { value, ty, position: operand.position, is_forward: true };
            scope.bindings.insert(operand.key(), binding);
            scope.forward_count += 1;
            return Ok(value);
        };
        if binding.ty != ty {
            let message =
                format!("`{operand}` is used as {ty}, but it has the type {}", binding.ty);
            let note =
                if binding.is_forward { "it is first used here" } else { "it is defined here" };
            return Err(self
                .error_at(operand.position, message)
                .with_note(self.loc_at(binding.position), note));
        }
        Ok(binding.value)
    }

    pub(super) fn define(&mut self, name: Operand<'a>, value: Value, ty: Type) -> Result<()> {
        let binding = Binding { value, ty, position: name.position, is_forward: false };
        let region = self.scopes.region();
        if !region.is_isolated {
            region.defined.push(name.key());
        }
        let earlier = match self.scopes.values().bindings.entry(name.key()) {
            Entry::Occupied(mut entry) => entry.insert(binding),
            Entry::Vacant(entry) => {
                entry.insert(binding);
                return Ok(());
            }
        };
        let (message, note) = if !earlier.is_forward {
            (format!("the value `{name}` is defined twice"), "it is first defined here")
        } else if earlier.ty != ty {
            (
                format!("`{name}` is defined as {ty}, but it was used as {}", earlier.ty),
                "it is used here",
            )
        } else {
            self.scopes.values().forward_count -= 1;
            earlier.value.replace_uses_with(&mut self.ir, value);
            let holder = earlier.value.block(&self.ir);
            Block::erase_all(&mut self.ir, holder.as_slice());
            return Ok(());
        };
        Err(self.error_at(name.position, message).with_note(self.loc_at(earlier.position), note))
    }
}
