//! Reading an op by its format.

use super::{Element, Variable};
use crate::{
    Attr, Result, Type,
    declare::{Arity, Group, Spelling},
    fail,
    text::{OpParser, OpState, Parser},
};

impl<'a> OpParser<'a> {
    /// Takes what `format` describes, into `op`.
    pub fn format(&mut self, op: &mut OpState<'a>, format: &'static str) -> Result<()> {
        let format = self.formats.get(op.def(), format);
        self.elements(op, &format.elements)
    }

    fn elements(&mut self, op: &mut OpState<'a>, elements: &[Element]) -> Result<()> {
        for element in elements {
            match element {
                Element::Literal(token) => self.expect(token)?,
                Element::Space(_) | Element::Newline => {}
                Element::Variable(Variable::Region(index)) => {
                    op.set_region(*index, self.region(op, &[])?)
                }
                Element::Variable(variable) => self.variable(op, variable)?,
                Element::AttrDict { has_keyword: false } => self.attr_dict(op)?,
                Element::AttrDict { has_keyword: true } => self.attr_dict_with_keyword(op)?,
                Element::FunctionalType(input_groups, result_groups) => {
                    let (inputs, results) = self.function_type()?;
                    distribute(op, input_groups, &inputs)?;
                    distribute(op, result_groups, &results)?;
                }
                Element::Optional { present, absent, .. } => {
                    self.elements(op, if self.starts(present) { present } else { absent })?;
                }
            }
        }
        Ok(())
    }

    fn starts(&self, elements: &[Element]) -> bool {
        match elements
            .iter()
            .find(|element| !matches!(element, Element::Space(_) | Element::Newline))
        {
            Some(Element::Literal(token)) => self.peek(token),
            Some(Element::Variable(Variable::Operands(_))) => self.peek("%"),
            Some(Element::Variable(Variable::Region(_))) => self.peek("{"),
            Some(Element::Variable(Variable::Successor(_))) => self.peek("^"),
            Some(Element::Variable(Variable::Types(_))) => self.peek_type(),
            Some(Element::Variable(Variable::Attr { spelling, .. })) => {
                self.peek_spelled(*spelling)
            }
            _ => false,
        }
    }

    fn variable(&mut self, op: &mut OpState<'a>, variable: &Variable) -> Result<()> {
        match *variable {
            Variable::Operands(group) => match op.def().operands[group].arity {
                Arity::Optional if !self.peek("%") => {}
                Arity::One | Arity::Optional => op.add_operands(group, [self.operand()?]),
                Arity::Many => self.each_operand(|operand| op.add_operands(group, [operand]))?,
            },
            Variable::Attr { key, spelling, .. } => op.attrs([(key, self.spelled(spelling)?)]),
            Variable::Successor(_) => op.successor(self.successor()?),
            Variable::Types(ref groups) => match groups[..] {
                [group] if op.size(group) == Some(1) => op.add_types(group, [self.ty()?]),
                _ if self.peek_type() => distribute(op, groups, &self.types()?)?,
                _ => distribute(op, groups, &[])?,
            },
            Variable::Region(_) => unreachable!("regions are read where the stack is shallow"),
        }
        Ok(())
    }
}

impl Parser<'_> {
    /// Takes an attribute that is written in `spelling`.
    pub fn spelled(&mut self, spelling: Spelling) -> Result<Attr> {
        match spelling {
            Spelling::Unit => Ok(Attr::unit()),
            Spelling::Int(width) => self.number_of(Type::int(width)),
            Spelling::Enum { words, width } => {
                Ok(Attr::int(self.one_of(words)? as u64, Type::int(width)))
            }
            Spelling::Stripped(name) => self.stripped_attr(name),
            Spelling::Word(name) => Ok(Attr::keywords(name, [self.word()?])),
            Spelling::SymbolName => Ok(Attr::string(self.symbol()?.as_str())),
            Spelling::IntArray(width) => {
                let element = Type::int(width);
                let values = self.list("[", "]", |p| p.number_of(element))?;
                Ok(Attr::int_array(
                    width,
                    values.iter().filter_map(|value| Some(value.as_int()? as i64)),
                ))
            }
            Spelling::Untyped if self.peek("\"") => self.string().map(Attr::string),
            Spelling::Untyped | Spelling::Full => self.attr(),
        }
    }

    fn peek_spelled(&self, spelling: Spelling) -> bool {
        match spelling {
            Spelling::Unit => false,
            Spelling::Int(_) => self.peek_number(),
            Spelling::Enum { words, .. } => {
                self.peek_word().is_some_and(|word| words.contains(&word))
            }
            Spelling::Stripped(_) => self.peek("<") || self.peek("#"),
            Spelling::Word(_) => self.peek_word().is_some(),
            Spelling::SymbolName => self.peek("@"),
            Spelling::IntArray(_) => self.peek("["),
            Spelling::Untyped => self.peek("\""),
            Spelling::Full => self.peek_attr(),
        }
    }
}

/// Shares a list of types among groups, of which at most one has an unknown size.
fn distribute(op: &mut OpState, groups: &[Group], mut types: &[Type]) -> Result<()> {
    let known: usize = groups.iter().filter_map(|&group| op.size(group)).sum();
    let is_open = groups.iter().any(|&group| op.size(group).is_none());
    let Some(mut spare) = types.len().checked_sub(known).filter(|&spare| is_open || spare == 0)
    else {
        fail!(
            op.loc(),
            "`{}` needs a type for each value, but has {} for {known}",
            op.def().name,
            types.len()
        );
    };
    for &group in groups {
        let own;
        (own, types) = types.split_at(op.size(group).unwrap_or_else(|| std::mem::take(&mut spare)));
        op.add_types(group, own.iter().copied());
    }
    Ok(())
}
