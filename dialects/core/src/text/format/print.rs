//! Writing an op by its format, spaced as MLIR spaces it.

use smallvec::SmallVec;

use super::{Element, Format, Variable};
use crate::{
    Attr, Op, OpDef,
    declare::{Group, Spelling},
    text::{OpPrinter, Printer, RegionStyle, is_word_start},
};

/// An op that is being written.
struct Subject<'a> {
    op: Op,
    def: &'static OpDef,
    format: &'a Format,
    spacing: Spacing,
}

/// What the last element asks of the space after it.
struct Spacing {
    wants_space: bool,
    follows_punctuation: bool,
}

impl Spacing {
    const AFTER_WORD: Self = Self { wants_space: true, follows_punctuation: false };
    const GLUED: Self = Self { wants_space: false, follows_punctuation: true };

    fn before_literal(&mut self, literal: &str) -> bool {
        let (opens, closes) = match literal.as_bytes() {
            [b'<' | b'(' | b'{' | b'['] => (true, false),
            [b'>' | b')' | b'}' | b']' | b','] => (false, true),
            _ => (false, false),
        };
        let is_tight = closes || opens && !self.follows_punctuation;
        let has_space = self.wants_space && !is_tight;
        *self = Self {
            wants_space: !opens,
            follows_punctuation: !is_word_start(literal.as_bytes()[0]),
        };
        has_space
    }

    fn before_variable(&mut self) -> bool {
        std::mem::replace(self, Self::AFTER_WORD).wants_space
    }
}

impl OpPrinter<'_> {
    /// Writes what `format` describes, with the space that it needs after a word.
    pub fn format(&mut self, op: Op, format: &'static str) -> &mut Self {
        let def = op.def(self.ir);
        let format = &*self.formats.get(def, format);
        let mut subject = Subject { op, def, format, spacing: Spacing::AFTER_WORD };
        self.elements(&mut subject, &format.elements);
        self
    }

    fn space_if(&mut self, has_space: bool) -> &mut Self {
        if has_space { self.str(" ") } else { self }
    }

    fn elements(&mut self, subject: &mut Subject, elements: &[Element]) {
        for element in elements {
            let spacing = &mut subject.spacing;
            match element {
                Element::Literal(literal) => {
                    _ = self.space_if(spacing.before_literal(literal)).str(literal)
                }
                Element::Space(space) => {
                    *spacing = Spacing::GLUED;
                    self.str(space);
                }
                Element::Newline => {
                    *spacing = Spacing::GLUED;
                    self.newline();
                }
                Element::Variable(variable) => self.variable(subject, variable),
                Element::FunctionalType(inputs, results) => {
                    self.space_if(spacing.before_variable()).str("(");
                    self.group_types(subject, inputs).str(") -> ");
                    let (mut types, ir) = (SmallVec::<[_; 4]>::new(), self.ir);
                    for group in results {
                        group.types(subject.op, subject.def, ir).for_each(|ty| types.push(ty));
                    }
                    self.result_types(&types);
                }
                Element::AttrDict { has_keyword } => {
                    *spacing = Spacing::AFTER_WORD;
                    let prefix = if *has_keyword { " attributes " } else { " " };
                    self.remaining_attrs(subject.op, &subject.format.mentioned, prefix);
                }
                Element::Optional { anchor, present, absent } => {
                    let elements = if self.is_present(subject, anchor) { present } else { absent };
                    if !elements.is_empty() {
                        self.elements(subject, elements);
                    }
                }
            }
        }
    }

    fn group_types(&mut self, &Subject { op, def, .. }: &Subject, groups: &[Group]) -> &mut Self {
        let (ir, mut is_first) = (self.ir, true);
        for group in groups {
            for ty in group.types(op, def, ir) {
                if !std::mem::take(&mut is_first) {
                    self.str(", ");
                }
                self.ty(ty);
            }
        }
        self
    }

    fn is_present(&self, &Subject { op, def, .. }: &Subject, variable: &Variable) -> bool {
        let ir = self.ir;
        match *variable {
            Variable::Operands(group) => !op.declared_operand_range(ir, def, group).is_empty(),
            Variable::Attr { slot, key, .. } => {
                op.attr_named(ir, key).is_some_and(|value| !slot.is_default(value))
            }
            Variable::Region(index) => op.region(ir, index).entry(ir).is_some(),
            Variable::Successor(_) => true,
            Variable::Types(ref groups) => {
                groups.iter().any(|group| group.types(op, def, ir).len() > 0)
            }
        }
    }

    fn variable(&mut self, subject: &mut Subject, variable: &Variable) {
        let (ir, op, spacing) = (self.ir, subject.op, &mut subject.spacing);
        match *variable {
            Variable::Operands(group) => {
                let range = op.declared_operand_range(ir, subject.def, group);
                self.space_if(spacing.before_variable() && !range.is_empty());
                self.separated(range, |p, index| p.value(op.operand(ir, index)));
            }
            Variable::Attr { spelling: Spelling::Unit, .. } => {}
            Variable::Attr { slot, key, spelling } => {
                if let Some(value) =
                    op.attr_named(ir, key).or_else(|| Some(slot.constraint.default?()))
                {
                    self.space_if(spacing.before_variable()).spelled(value, spelling);
                }
            }
            Variable::Region(index) => {
                self.space_if(spacing.before_variable());
                self.region(op.region(ir, index), RegionStyle::Full);
            }
            Variable::Successor(index) => {
                _ = self.space_if(spacing.before_variable()).block(op.successor(ir, index))
            }
            Variable::Types(ref groups) => {
                _ = self.space_if(spacing.before_variable()).group_types(subject, groups)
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
