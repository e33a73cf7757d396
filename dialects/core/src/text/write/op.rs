//! Ops, regions and blocks.

use std::{
    fmt::Display,
    ops::{Deref, DerefMut},
};

use super::{
    Printer,
    aliases::Entity,
    names::{Names, ValueName},
};
use crate::{
    Attr, Block, Ir, Name, NamedAttr, Op, OpDef, Region, Traits, Type, Value,
    declare::{OPERAND_SEGMENTS, Syntax},
    text::{OPAQUE_PROPERTIES, PrintOptions, format::Formats, has_dot},
};

/// Writes ops. It has all the methods of a [`Printer`] too.
pub struct OpPrinter<'ir> {
    pub ir: &'ir Ir,
    printer: Printer,
    options: PrintOptions,
    names: Names,
    pub(in crate::text) formats: Formats,
    indent: usize,
    /// The dialect whose ops need no prefix here.
    default_dialect: &'static str,
}

/// What a region leaves out because the op's own syntax implies it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum RegionStyle {
    Full,
    /// The entry block's arguments.
    NoEntryLabel,
    /// Those, and a terminator that has no operands, attributes or contents.
    NoEntryLabelOrBareTerminator,
}

impl Deref for OpPrinter<'_> {
    type Target = Printer;

    fn deref(&self) -> &Printer {
        &self.printer
    }
}

impl DerefMut for OpPrinter<'_> {
    fn deref_mut(&mut self) -> &mut Printer {
        &mut self.printer
    }
}

/// Repeats methods of [`Printer`], so that a chain of calls keeps its `OpPrinter`.
macro_rules! chained {
    ($($method:ident($($argument:ident: $type:ty),*);)*) => {$(
        #[inline]
        pub fn $method(&mut self, $($argument: $type),*) -> &mut Self {
            self.printer.$method($($argument),*);
            self
        }
    )*};
}

impl<'ir> OpPrinter<'ir> {
    pub(super) fn new(ir: &'ir Ir, root: Op, options: PrintOptions) -> Self {
        let names = Names::new(ir, root, options.generic);
        let (printer, formats) = Default::default();
        Self { ir, printer, options, names, formats, indent: 0, default_dialect: "builtin" }
    }

    chained! {
        str(text: &str);
        display(value: impl Display);
        symbol(name: &str);
        ty(ty: Type);
        types(types: &[Type]);
        attr(attr: Attr);
    }

    /// Writes items with commas between.
    pub fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut item: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (index, each) in items.into_iter().enumerate() {
            item(if index > 0 { self.str(", ") } else { self }, each);
        }
        self
    }

    pub fn value(&mut self, value: Value) -> &mut Self {
        self.printer.value_name(self.names.values.get(&value).copied());
        self
    }

    pub fn values(&mut self, values: &[Value]) -> &mut Self {
        self.separated(values.iter().copied(), Self::value)
    }

    /// Writes the types of values, with commas between.
    pub fn types_of(&mut self, values: &[Value]) -> &mut Self {
        self.separated(values, |p, value| p.ty(value.ty(p.ir)))
    }

    /// Writes ` -> types` if `op` has results.
    pub fn arrow_types(&mut self, op: Op) -> &mut Self {
        let types = self.type_list(&op.results(self.ir));
        if !types.is_empty() {
            self.str(" -> ").result_types(&types);
        }
        self
    }

    /// Writes `(operand types) -> result types`.
    pub fn functional_type(&mut self, operands: &[Value], results: &[Value]) -> &mut Self {
        let (inputs, results) = (self.type_list(operands), self.type_list(results));
        self.function_type(&inputs, &results);
        self
    }

    /// Writes `%name: type`, with its location if those are printed.
    pub fn argument(&mut self, argument: Value) -> &mut Self {
        let ty = argument.ty(self.ir);
        self.value(argument).str(": ").ty(ty).argument_loc(argument)
    }

    /// Writes `^name`.
    pub fn block(&mut self, block: Block) -> &mut Self {
        match self.names.blocks.get(&block) {
            Some(&number) => self.printer.str("^bb").number(number),
            None => self.printer.str("^<<outside block>>"),
        };
        self
    }

    /// Writes `^name`, and `(%a : type)` if the branch passes any values.
    pub fn successor(&mut self, op: Op, index: usize) -> &mut Self {
        let arguments = op.successor_operands(self.ir, index);
        self.block(op.successor(self.ir, index));
        if arguments.is_empty() {
            self
        } else {
            self.str("(").values(&arguments).str(" : ").types_of(&arguments).str(")")
        }
    }

    /// Writes ` {...}` with the attributes that are neither `elided` nor at their default, if any.
    pub fn attr_dict(&mut self, op: Op, elided: &[&str]) -> &mut Self {
        self.remaining_attrs(op, elided, " ")
    }

    /// The same, as ` attributes {...}`.
    pub fn attr_dict_with_keyword(&mut self, op: Op, elided: &[&str]) -> &mut Self {
        self.remaining_attrs(op, elided, " attributes ")
    }

    /// Starts a line at the op's own indentation.
    pub fn newline(&mut self) -> &mut Self {
        self.printer.out.push('\n');
        (0..self.indent).fold(self, |p, _| p.str("  "))
    }

    /// Writes `{`, the blocks and `}`.
    pub fn region(&mut self, region: Region, style: RegionStyle) -> &mut Self {
        let ir = self.ir;
        let owner = region.parent_op(ir).def(ir);
        let dialect = if owner.has(Traits::DEFAULT_DIALECT) { owner.dialect() } else { "" };
        let outer_dialect = std::mem::replace(&mut self.default_dialect, dialect);
        self.str("{");
        for (index, block) in region.blocks(ir).enumerate() {
            let is_implied = owner.has(Traits::SINGLE_BLOCK) && !self.options.generic
                || block.first_op(ir).is_some();
            if index > 0
                || style == RegionStyle::Full && !(is_implied && block.arguments(ir).is_empty())
            {
                self.newline().label(block, index == 0);
            }
            let elided = block.terminator(ir).filter(|&op| {
                style == RegionStyle::NoEntryLabelOrBareTerminator && is_bare(op, ir)
            });
            self.indent += 1;
            for op in block.ops(ir).filter(|&op| Some(op) != elided) {
                self.newline().op(op);
            }
            self.indent -= 1;
        }
        self.default_dialect = outer_dialect;
        self.newline().str("}")
    }

    pub(in crate::text) fn argument_loc(&mut self, argument: Value) -> &mut Self {
        if self.options.debug_info {
            self.printer.str(" loc(").loc_in_full(argument.loc(self.ir)).str(")");
        }
        self
    }

    pub(in crate::text) fn remaining_attrs(
        &mut self,
        op: Op,
        elided: &[&str],
        prefix: &str,
    ) -> &mut Self {
        let ir = self.ir;
        let attrs = op.borrow_attrs(ir);
        if attrs.is_empty() {
            return self;
        }
        let def = op.def(ir);
        let remains = |&(key, value): &NamedAttr| {
            let is_implied = &*key == OPERAND_SEGMENTS && def.has_operand_segments();
            !(is_implied
                || elided.contains(&&*key)
                || def.attr_slot(&key).is_some_and(|slot| slot.is_default(value)))
        };
        let mut remaining = attrs.iter().copied().filter(remains).peekable();
        if remaining.peek().is_some() {
            self.str(prefix).dictionary(remaining);
        }
        self
    }

    fn type_list(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|value| value.ty(self.ir)).collect()
    }

    fn label(&mut self, block: Block, is_entry: bool) {
        let arguments = block.arguments(self.ir);
        self.block(block);
        if !arguments.is_empty() {
            self.str("(").separated(arguments, Self::argument).str(")");
        }
        let mut predecessors = block.predecessors(self.ir);
        predecessors.sort_by_key(|block| self.names.blocks.get(block).copied());
        match predecessors.len() {
            0 if is_entry => self.str(":"),
            0 => self.str(":  // no predecessors"),
            1 => self.str(":  // pred: "),
            count => self.str(":  // ").display(count).str(" preds: "),
        };
        self.separated(predecessors, Self::block);
    }

    pub(super) fn op(&mut self, op: Op) {
        let ir = self.ir;
        let (def, results) = (op.def(ir), op.result_count(ir));
        match (results > 0).then(|| self.names.values.get(&op.result(ir, 0))).flatten() {
            Some(&ValueName::Member(number, _)) => {
                _ = self.printer.str("%").number(number).str(":").display(results).str(" = ")
            }
            Some(&only) if results == 1 => _ = self.printer.value_name(Some(only)).str(" = "),
            Some(_) => _ = self.values(&op.results(ir)).str(" = "),
            None => {}
        }
        match def.has(Traits::CALLABLE).then(|| self.names.postponed(ir, op)).flatten() {
            Some(inner) => {
                let outer = std::mem::replace(&mut self.names, inner);
                self.after_results(op, def);
                self.names = outer;
            }
            None => self.after_results(op, def),
        }
        if self.options.debug_info {
            self.printer.str(" loc(").alias(Entity::Loc(op.loc(self.ir)), "loc", true).str(")");
        }
    }

    fn after_results(&mut self, op: Op, def: &OpDef) {
        let short_name = super::within(self.default_dialect, def.name);
        let name = short_name.filter(|name| !has_dot(name)).unwrap_or(def.name);
        match def.syntax {
            Syntax::Format(format) if !self.options.generic => {
                _ = self.str(name).format(op, format)
            }
            Syntax::Custom { print, .. } if !self.options.generic => print(self.str(name), op),
            _ => self.generic(op),
        }
    }

    fn generic(&mut self, op: Op) {
        let ir = self.ir;
        let (def, operands) = (op.def(ir), op.operands(ir));
        self.string(def.name);
        self.str("(").values(&operands).str(")");
        let successors = op.successors(ir);
        if !successors.is_empty() {
            self.str("[").separated(successors, Self::block).str("]");
        }
        let is_property = |key: &str| {
            key == OPAQUE_PROPERTIES
                || key == OPERAND_SEGMENTS && def.has_operand_segments()
                || def.attr_slot(key).is_some()
        };
        let (mut properties, others): (Vec<_>, Vec<_>) =
            op.attrs(ir).into_iter().partition(|(key, _)| is_property(key));
        let absent = def
            .attrs
            .iter()
            .filter(|slot| slot.constraint.default.is_some() && op.attr(ir, slot.name).is_none());
        properties.extend(
            absent.filter_map(|slot| Some((Name::new(slot.name), slot.constraint.default?()))),
        );
        properties.sort_by_key(|&(key, _)| key);
        match properties[..] {
            [] => {}
            [(_, opaque)] if def.has(Traits::UNREGISTERED) => {
                _ = self.str(" <").attr(opaque).str(">")
            }
            _ => _ = self.str(" <").dictionary(properties).str(">"),
        }
        let regions = op.regions(ir);
        if !regions.is_empty() {
            self.str(" (")
                .separated(regions, |p, region| p.region(region, RegionStyle::Full))
                .str(")");
        }
        if !others.is_empty() {
            self.str(" ").dictionary(others);
        }
        self.str(" : ").functional_type(&operands, &op.results(ir));
    }
}

fn is_bare(op: Op, ir: &Ir) -> bool {
    op.operand_count(ir) == 0 && op.attrs(ir).is_empty() && op.descendants(ir).is_empty()
}
