//! The attributes of parameters, functions and calls.

use weftc_core::{Attr, Name, NamedAttr, OpDef, OpView, Result};
use weftc_llvm::{CallSite, Func, is_keyword_attribute, keywords};

use super::Reader;
use crate::{arguments, spelling::*};

/// Function attributes, in the places that one kind of op has for them.
#[derive(Clone, Default)]
pub(super) struct FunctionAttributes {
    lifted: Vec<NamedAttr>,
    passthrough: Vec<Attr>,
}

impl FunctionAttributes {
    pub(super) fn into_attrs(mut self, def: &OpDef) -> Vec<NamedAttr> {
        if !self.passthrough.is_empty() {
            let key = if def == Func::DEF { "passthrough" } else { CallSite::PASSTHROUGH };
            self.lifted.push((key.into(), Attr::array(self.passthrough)));
        }
        self.lifted
    }

    /// Keeps an attribute under its MLIR key if `def` has that, and otherwise passes it through.
    fn add(
        &mut self,
        def: &OpDef,
        lifted: Option<(&str, Attr)>,
        name: &[u8],
        value: Option<&[u8]>,
    ) {
        match lifted.filter(|(key, _)| declares(def, key)) {
            Some((key, attr)) => self.lifted.push((key.into(), attr)),
            None => self.passthrough.push(passthrough_entry(name, value)),
        }
    }
}

pub(super) fn declares(def: &OpDef, key: &str) -> bool {
    def.attrs.iter().any(|slot| slot.name == key)
}

fn passthrough_entry(name: &[u8], value: Option<&[u8]>) -> Attr {
    let name = Attr::string(name);
    value.map_or(name, |value| Attr::array([name, Attr::string(value)]))
}

/// One dictionary for each parameter, unless all are empty.
pub(super) fn attribute_list(key: &str, all: Vec<Vec<NamedAttr>>) -> Option<NamedAttr> {
    let is_needed = all.iter().any(|attrs| !attrs.is_empty());
    is_needed.then(|| (key.into(), Attr::array(all.into_iter().map(Attr::dictionary))))
}

impl Reader<'_> {
    pub(super) fn parameter_attributes(&mut self) -> Result<Vec<NamedAttr>> {
        let (mut attrs, mut strings) = (Vec::<NamedAttr>::new(), Vec::new());
        loop {
            if self.cursor.peek() == b'"' {
                let name = self.cursor.string()?;
                let value = self.cursor.eat(b'=').then(|| self.cursor.string()).transpose()?;
                strings.push(passthrough_entry(&name, value.as_deref()));
                continue;
            }
            let known = self.cursor.eat_known(|word| Some((word, parameter_argument(word)?)));
            let Some((word, argument)) = known else { break };
            let (word, value) = match (word, self.parameter_value(argument)?) {
                ("captures", value) if value.as_str() == Some("none") => {
                    ("nocapture", Attr::unit())
                }
                other => other,
            };
            let key = Name::new(&["llvm.", word].concat());
            attrs.retain(|&(own, _)| own != key);
            attrs.push((key, value));
        }
        if !strings.is_empty() {
            attrs.push((CallSite::PASSTHROUGH.into(), Attr::array(strings)));
        }
        Ok(attrs)
    }

    fn parameter_value(&mut self, argument: Argument) -> Result<Attr> {
        let is_bracketed = self.cursor.peek() == b'(';
        Ok(match argument {
            Argument::Text if is_bracketed => Attr::string(self.cursor.skip_group()?),
            Argument::None | Argument::Text => Attr::unit(),
            Argument::Number if is_bracketed => {
                Attr::i64(self.cursor.parenthesized(|c| c.number())?)
            }
            Argument::Number => Attr::i64(self.cursor.number()?),
            Argument::Type | Argument::Range => {
                self.cursor.expect(b'(')?;
                let mut value = Attr::ty(self.ty()?);
                if let Argument::Range = argument {
                    let lower = Attr::number(self.cursor.number::<i128>()?);
                    self.cursor.expect(b',')?;
                    let upper = Attr::number(self.cursor.number::<i128>()?);
                    value = record("llvm.constant_range", [("", value), ("", lower), ("", upper)]);
                }
                self.cursor.expect(b')')?;
                value
            }
        })
    }

    pub(super) fn calling_convention(&mut self) -> Result<Option<NamedAttr>> {
        let attr = |word: &str| ("CConv".into(), Attr::keywords("llvm.cconv", [word]));
        if self.cursor.eat_word("cc") {
            return Ok(Some(attr(&format!("cc_{}", self.cursor.number::<u32>()?))));
        }
        Ok(self.cursor.eat_known(|word| {
            let own = keywords::is_calling_convention(word).then_some(word);
            to_mlir(CALLING_CONVENTIONS, word).or(own).map(attr)
        }))
    }

    /// Reads attributes and references to groups, for an op of kind `def`.
    pub(super) fn function_attributes(
        &mut self,
        def: &'static OpDef,
    ) -> Result<FunctionAttributes> {
        let mut all = FunctionAttributes::default();
        loop {
            if self.cursor.peek() == b'#' && self.cursor.peek_at(1).is_ascii_digit() {
                let group = self.group(def)?;
                all.lifted.extend(&group.lifted);
                all.passthrough.extend(&group.passthrough);
                let count = group.lifted.len() + group.passthrough.len();
                self.expand(size_of::<Attr>() * count)?;
            } else if self.cursor.peek() == b'"' || is_keyword_attribute(self.cursor.peek_word()) {
                self.function_attribute(def, &mut all)?;
            } else {
                return Ok(all);
            }
        }
    }

    fn group(&mut self, def: &'static OpDef) -> Result<&FunctionAttributes> {
        let start = self.cursor.at;
        self.cursor.advance(1);
        let key = (self.cursor.number()?, def.name);
        if !self.groups.contains_key(&key) {
            let Some(&at) = self.index.groups.get(&key.0) else {
                return Err(self
                    .cursor
                    .error_at(start, format!("the attribute group #{} is not defined", key.0)));
            };
            let mut group = FunctionAttributes::default();
            self.visit(at, |reader| {
                reader.cursor.expect(b'{')?;
                while !reader.cursor.eat(b'}') {
                    reader.function_attribute(def, &mut group)?;
                }
                Ok(())
            })?;
            self.groups.insert(key, group);
        }
        Ok(&self.groups[&key])
    }

    fn function_attribute(&mut self, def: &OpDef, all: &mut FunctionAttributes) -> Result<()> {
        if self.cursor.peek() == b'"' {
            let name = self.cursor.string()?;
            let value = self.cursor.eat(b'=').then(|| self.cursor.string()).transpose()?;
            let lifted = value.as_deref().and_then(|value| lift_string(&name, value));
            all.add(def, lifted, &name, value.as_deref());
            return Ok(());
        }
        let start = self.cursor.at;
        let word =
            self.cursor.eat_known(Some).ok_or_else(|| self.cursor.expected("an attribute"))?;
        let text = match self.cursor.peek() {
            b'(' => std::str::from_utf8(self.cursor.skip_group()?).ok(),
            _ => self.cursor.eat(b'=').then(|| self.cursor.word()),
        };
        let malformed = || self.cursor.error_at(start, format!("`{word}` has malformed arguments"));
        let lifted = match word {
            "memory" => {
                Some(("memory_effects", text.and_then(memory_effects).ok_or_else(malformed)?))
            }
            "uwtable" => Some((
                "uwtable_kind",
                Attr::keywords("llvm.uwtableKind", [text.unwrap_or("async")]),
            )),
            _ => to_mlir(UNIT_ATTRIBUTES, word).map(|key| (key, Attr::unit())),
        };
        let value =
            text.map(|text| arguments::pack(word, text).ok_or_else(malformed)).transpose()?;
        all.add(def, lifted, word.as_bytes(), value.as_deref().map(str::as_bytes));
        Ok(())
    }
}

fn lift_string(name: &[u8], value: &[u8]) -> Option<(&'static str, Attr)> {
    let (name, value) = (std::str::from_utf8(name).ok()?, std::str::from_utf8(value).ok()?);
    Some(match name {
        "frame-pointer" => {
            let kind = if value.contains('-') { Attr::string(value) } else { keyword(value) };
            ("frame_pointer", record("llvm.framePointerKind", [("", kind)]))
        }
        "target-features" => {
            let features = value.split(',').filter(|feature| !feature.is_empty()).map(Attr::string);
            ("target_features", record("llvm.target_features", [("", Attr::array(features))]))
        }
        _ => match to_mlir(BOOL_ATTRIBUTES, name) {
            Some(key) => (key, Attr::bool(value == "true")),
            None => (to_mlir(STRING_ATTRIBUTES, name)?, Attr::string(value)),
        },
    })
}

fn memory_effects(text: &str) -> Option<Attr> {
    let accesses = MEMORY_PLACES.iter().zip(arguments::memory_accesses(text)?);
    Some(record("llvm.memory_effects", accesses.map(|(&(_, key), access)| (key, keyword(access)))))
}
