//! Writing an op by its format, spaced as MLIR spaces it.

use super::{Element, Format, Variable};
use crate::{
    Attr, Op, Type,
    declare::{Group, Spelling},
    text::{OpPrinter, Printer, RegionStyle, is_word_start},
};

/// What the last element asks of the space after it.
struct Spacing {
    wants_space: bool,
    follows_punctuation: bool,
}

impl Spacing {
    const AFTER_WORD: Self = Self { wants_space: true, follows_punctuation: false };
    const GLUED: Self = Self { wants_space: false, follows_punctuation: true };

    fn before_literal(&mut self, literal: &str) -> &'static str {
        let tight = if self.follows_punctuation { ">)}]," } else { "<>(){}[]," };
        let is_among = |set: &str| literal.len() == 1 && set.contains(literal);
        let space = if self.wants_space && !is_among(tight) { " " } else { "" };
        *self = Self {
            wants_space: !is_among("<({["),
            follows_punctuation: !is_word_start(literal.as_bytes()[0]),
        };
        space
    }

    fn before_variable(&mut self) -> &'static str {
        if std::mem::replace(self, Self::AFTER_WORD).wants_space { " " } else { "" }
    }
}

impl OpPrinter<'_> {
    /// Writes what `format` describes, with the space that it needs after a word.
    pub fn format(&mut self, op: Op, format: &'static str) -> &mut Self {
        let format = self.formats.get(op.def(self.ir), format);
        let mut spacing = Spacing::AFTER_WORD;
        self.elements(op, &format, &format.elements, &mut spacing);
        self
    }

    fn elements(&mut self, op: Op, format: &Format, elements: &[Element], spacing: &mut Spacing) {
        for element in elements {
            match element {
                Element::Literal(literal) => {
                    _ = self.str(spacing.before_literal(literal)).str(literal)
                }
                Element::Space(space) => {
                    *spacing = Spacing::GLUED;
                    self.str(space);
                }
                Element::Newline => {
                    *spacing = Spacing::GLUED;
                    self.newline();
                }
                Element::Variable(variable) => self.variable(op, variable, spacing),
                Element::FunctionalType(inputs, results) => {
                    let (inputs, results) =
                        (self.group_types(op, inputs), self.group_types(op, results));
                    self.str(spacing.before_variable()).function_type(&inputs, &results);
                }
                Element::AttrDict { has_keyword } => {
                    *spacing = Spacing::AFTER_WORD;
                    self.remaining_attrs(
                        op,
                        &format.mentioned,
                        if *has_keyword { " attributes " } else { " " },
                    );
                }
                Element::Optional { anchor, present, absent } => {
                    self.elements(
                        op,
                        format,
                        if self.is_present(op, anchor) { present } else { absent },
                        spacing,
                    );
                }
            }
        }
    }

    fn group_types(&self, op: Op, groups: &[Group]) -> smallvec::SmallVec<[Type; 4]> {
        let mut types = smallvec::SmallVec::new();
        for group in groups {
            group.values(op, self.ir).iter().for_each(|value| types.push(value.ty(self.ir)));
        }
        types
    }

    fn is_present(&self, op: Op, variable: &Variable) -> bool {
        let ir = self.ir;
        match *variable {
            Variable::Operands(group) => !op.operand_range(ir, group).is_empty(),
            Variable::Attr { slot, .. } => {
                op.attr(ir, slot.name).is_some_and(|value| !slot.is_default(value))
            }
            Variable::Region(index) => op.region(ir, index).entry(ir).is_some(),
            Variable::Successor(_) => true,
            Variable::Types(ref groups) => {
                groups.iter().any(|group| !group.values(op, ir).is_empty())
            }
        }
    }

    fn variable(&mut self, op: Op, variable: &Variable, spacing: &mut Spacing) {
        let ir = self.ir;
        match *variable {
            Variable::Operands(group) => {
                let values = op.operand_group(ir, group);
                let space = spacing.before_variable();
                if !values.is_empty() {
                    self.str(space).values(&values);
                }
            }
            Variable::Attr { spelling: Spelling::Unit, .. } => {}
            Variable::Attr { slot, spelling, .. } => {
                if let Some(value) =
                    op.attr(ir, slot.name).or_else(|| Some(slot.constraint.default?()))
                {
                    self.str(spacing.before_variable()).spelled(value, spelling);
                }
            }
            Variable::Region(index) => {
                self.str(spacing.before_variable()).region(op.region(ir, index), RegionStyle::Full);
            }
            Variable::Successor(index) => {
                _ = self.str(spacing.before_variable()).block(op.successor(ir, index))
            }
            Variable::Types(ref groups) => {
                let types = self.group_types(op, groups);
                self.str(spacing.before_variable()).types(&types);
            }
        }
    }
}

impl Printer {
    /// Writes an attribute in `spelling`.
    pub fn spelled(&mut self, attr: Attr, spelling: Spelling) -> &mut Self {
        match spelling {
            Spelling::Unit => self,
            Spelling::Int(_) => self.untyped_attr(attr),
            Spelling::Enum { words, .. } => {
                match attr.as_u64().and_then(|index| words.get(index as usize)) {
                    Some(word) => self.str(word),
                    None => self.attr(attr),
                }
            }
            Spelling::Stripped(_) => self.stripped_attr(attr),
            Spelling::Word(_) => self.separated(attr.words(), Self::str),
            Spelling::SymbolName => self.symbol(attr.as_str().unwrap_or_default()),
            Spelling::IntArray(_) => self
                .str("[")
                .separated(attr.as_int_array().unwrap_or_default(), Self::display)
                .str("]"),
            Spelling::Untyped | Spelling::Full => self.attr(attr),
        }
    }
}
