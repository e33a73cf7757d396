//! The language of MLIR's `assemblyFormat`.
//!
//! | Element | Stands for |
//! |---|---|
//! | `` `to` ``, `` `,` `` | a word or punctuation |
//! | ` `` `, `` ` ` ``, `` `\n` `` | no space, a space or a new line, in print |
//! | `$x` | an operand group, attribute, region or successor |
//! | `type($x)`, `type(operands)`, `type(results)` | the types of a group, or of all groups |
//! | `functional-type($x, $y)` | `(types) -> types` |
//! | `qualified($x)` | an attribute in full, whatever its spelling |
//! | `attr-dict`, `attr-dict-with-keyword` | the attributes that the format does not mention |
//! | `(... $x^ ...)?`, `(... $x^ ...) : (...)?` | a part that is there when `x` is |
//!
//! In place of `custom<...>` directives, a `Syntax::Custom` calls formats for its regular parts.

mod parse;
mod print;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::{
    Name, OpDef,
    declare::{AttrSlot, Group, Spelling, Syntax},
};

struct Format {
    elements: Vec<Element>,
    /// The keys that `attr-dict` leaves out.
    mentioned: Vec<&'static str>,
}

enum Element {
    Literal(&'static str),
    Space(&'static str),
    Newline,
    Variable(Variable),
    FunctionalType(Vec<Group>, Vec<Group>),
    AttrDict { has_keyword: bool },
    Optional { anchor: Variable, present: Vec<Element>, absent: Vec<Element> },
}

#[derive(Clone)]
enum Variable {
    Operands(usize),
    Attr { slot: &'static AttrSlot, key: Name, spelling: Spelling },
    Region(usize),
    Successor(usize),
    Types(Vec<Group>),
}

/// Each format is compiled when an op first needs it.
#[derive(Default)]
pub(super) struct Formats(FxHashMap<(&'static OpDef, *const str), Rc<Format>>);

impl Formats {
    fn get(&mut self, def: &'static OpDef, source: &'static str) -> Rc<Format> {
        let compile = || match compile(def, source) {
            Ok(format) => Rc::new(format),
            Err(problem) => panic!("the format of `{}` is wrong: {problem}", def.name),
        };
        self.0.entry((def, source)).or_insert_with(compile).clone()
    }
}

impl OpDef {
    /// Says what is wrong with this op's format. Using a wrong one panics, so dialects test this.
    pub fn check_format(&'static self) -> Result<(), String> {
        match self.syntax {
            Syntax::Format(source) => compile(self, source).map(drop),
            _ => Ok(()),
        }
    }
}

fn compile(def: &'static OpDef, source: &'static str) -> Result<Format, String> {
    let mut compiler = Compiler { def, rest: source, mentioned: Vec::new(), anchor: None };
    let elements = compiler.elements()?;
    if !compiler.rest.is_empty() {
        return Err(compiler.expected("an element"));
    }
    Ok(Format { elements, mentioned: compiler.mentioned })
}

struct Compiler {
    def: &'static OpDef,
    rest: &'static str,
    mentioned: Vec<&'static str>,
    /// The variable marked `^` in the optional group that is open.
    anchor: Option<Variable>,
}

impl Compiler {
    fn expected(&self, what: &str) -> String {
        format!("expected {what} at \"{}\"", self.rest)
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn expect(&mut self, token: &str) -> Result<(), String> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(token)) }
    }

    fn name(&mut self) -> &'static str {
        let end = self.rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let name;
        (name, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        name
    }

    fn elements(&mut self) -> Result<Vec<Element>, String> {
        let mut elements = Vec::new();
        loop {
            self.rest = self.rest.trim_start();
            if self.rest.is_empty() || self.rest.starts_with(')') {
                return Ok(elements);
            }
            elements.push(self.element()?);
        }
    }

    fn element(&mut self) -> Result<Element, String> {
        if self.eat("`") {
            let literal;
            (literal, self.rest) = self.rest.split_once('`').ok_or("a literal is not closed")?;
            return Ok(match literal {
                "" | " " => Element::Space(literal),
                "\n" | "\\n" => Element::Newline,
                _ => Element::Literal(literal),
            });
        }
        if self.eat("(") {
            return self.optional_group();
        }
        if self.eat("attr-dict") {
            return Ok(Element::AttrDict { has_keyword: self.eat("-with-keyword") });
        }
        if self.eat("functional-type(") {
            let inputs = self.groups()?;
            self.expect(",")?;
            let results = self.groups()?;
            return self.expect(")").map(|()| Element::FunctionalType(inputs, results));
        }
        let variable = self.variable()?;
        if self.eat("^") {
            self.anchor = Some(variable.clone());
        }
        Ok(Element::Variable(variable))
    }

    fn optional_group(&mut self) -> Result<Element, String> {
        let outer_anchor = self.anchor.take();
        let present = self.elements()?;
        self.expect(")")?;
        let mut absent = Vec::new();
        if self.eat(":") {
            self.expect("(")?;
            absent = self.elements()?;
            self.expect(")")?;
        }
        self.expect("?")?;
        let anchor = std::mem::replace(&mut self.anchor, outer_anchor);
        Ok(Element::Optional {
            anchor: anchor.ok_or("an optional group has no `^`")?,
            present,
            absent,
        })
    }

    fn variable(&mut self) -> Result<Variable, String> {
        if self.eat("qualified(") {
            let mut variable = self.variable()?;
            if let Variable::Attr { spelling, .. } = &mut variable {
                *spelling = Spelling::Full;
            }
            return self.expect(")").map(|()| variable);
        }
        if self.eat("type(") {
            let groups = self.groups()?;
            return self.expect(")").map(|()| Variable::Types(groups));
        }
        if self.def.operands.len() == 1 && self.eat("operands") {
            return Ok(Variable::Operands(0));
        }
        self.expect("$")?;
        let (def, name) = (self.def, self.name());
        if let Some(slot) = def.attr_slot(name) {
            self.mentioned.push(slot.name);
            return Ok(Variable::Attr {
                slot,
                key: name.into(),
                spelling: slot.constraint.spelling,
            });
        }
        let find = |names: &[&str]| names.iter().position(|&own| own == name);
        let operands =
            def.operands.iter().position(|group| group.name == name).map(Variable::Operands);
        operands
            .or_else(|| find(def.regions).map(Variable::Region))
            .or_else(|| find(def.successors).map(Variable::Successor))
            .ok_or_else(|| {
                format!("`${name}` is no operand group, attribute key, region or successor")
            })
    }

    fn groups(&mut self) -> Result<Vec<Group>, String> {
        if self.eat("operands") {
            return Ok((0..self.def.operands.len()).map(Group::Operand).collect());
        }
        if self.eat("results") {
            return Ok((0..self.def.results.len()).map(Group::Result).collect());
        }
        self.expect("$")?;
        let name = self.name();
        Ok(vec![
            self.def
                .group(name)
                .ok_or_else(|| format!("`${name}` is no operand or result group"))?,
        ])
    }
}
