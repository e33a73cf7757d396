//! Pipeline strings.
//!
//! ```text
//! list    = [entry {"," entry}]
//! entry   = name ["{" options "}"] | anchor "(" list ")"
//! options = {key ["=" value {"," value}]}       separated by spaces or commas
//! value   = word | "quoted, with \" and \\" | 'quoted'
//! ```

use std::borrow::Cow;

use weftc_core::{Diagnostic, Loc, OpDef, Result, Traits, fail};

use super::Step;
use crate::{Options, StepDef};

/// This also bounds the steps, their options and their nesting.
const MAX_BYTES: usize = 1 << 16;

/// Spells an option's value so that a pipeline string gives it back unchanged.
pub fn quote(value: &str) -> Cow<'_, str> {
    if !value.is_empty() && !value.contains(ends_word) {
        return value.into();
    }
    format!("\"{}\"", value.replace('\\', "\\\\").replace('"', "\\\"")).into()
}

fn ends_word(c: char) -> bool {
    c.is_whitespace() || ",={}()\"'".contains(c)
}

pub(super) fn parse_pipeline(text: &str) -> Result<Vec<Step>> {
    if text.len() > MAX_BYTES {
        fail!(Loc::Unknown, "a pipeline string may have at most {MAX_BYTES} bytes");
    }
    let mut cursor = Cursor { text, rest: text };
    let mut steps = Vec::new();
    let mut anchors = Vec::new();
    let mut list_may_be_empty = true;
    loop {
        let name = cursor.word();
        if name.is_empty() {
            if !list_may_be_empty || cursor.rest.starts_with(',') {
                return Err(cursor.expected("a pass name"));
            }
        } else if cursor.eat('(') {
            anchors.push(anchor(name, anchors.last().copied().flatten())?);
            list_may_be_empty = true;
            continue;
        } else {
            let def = StepDef::lookup(name)?;
            let options = if cursor.eat('{') { cursor.braced(def)? } else { Options::default() };
            let step = Step::with_options(def, name, options)?;
            steps.push(step.anchored(anchors.last().copied().flatten())?);
        }
        while !anchors.is_empty() && cursor.eat(')') {
            anchors.pop();
        }
        if !cursor.eat(',') {
            break;
        }
        list_may_be_empty = false;
    }
    match anchors.len() {
        0 if cursor.rest.is_empty() => Ok(steps),
        0 => Err(cursor.expected("`,`")),
        _ => Err(cursor.expected("`,` or `)`")),
    }
}

pub(super) fn parse_options(def: &StepDef, text: &str) -> Result<Options> {
    let mut cursor = Cursor { text, rest: text };
    let options = if cursor.eat('{') { cursor.braced(def)? } else { cursor.options(def)? };
    if cursor.rest.trim().is_empty() { Ok(options) } else { Err(cursor.expected("an option")) }
}

/// The kind of op that `name(...)` confines its steps to; `None` for the whole program.
fn anchor(name: &str, outer: Option<&'static OpDef>) -> Result<Option<&'static OpDef>> {
    if matches!(name, "builtin.module" | "any") && outer.is_none() {
        return Ok(None);
    }
    let message = match (OpDef::lookup(name).filter(|def| def.has(Traits::ISOLATED)), outer) {
        (Some(def), None) => return Ok(Some(def)),
        (_, Some(outer)) => format!("cannot nest `{name}` in `{}`", outer.name),
        (None, None) => format!("cannot run passes on `{name}` alone"),
    };
    Err(Diagnostic::error(Loc::Unknown, message)
        .with_help("nest passes in `builtin.module`, and then in `func.func` or `llvm.func`"))
}

#[derive(Clone, Copy)]
struct Cursor<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    fn eat(&mut self, token: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self) -> &'a str {
        let rest = self.rest.trim_start();
        let word;
        (word, self.rest) = rest.split_at(rest.find(ends_word).unwrap_or(rest.len()));
        word
    }

    fn value(&mut self) -> Result<String> {
        let Some(quote) = ['"', '\''].into_iter().find(|&quote| self.eat(quote)) else {
            return Ok(self.word().to_owned());
        };
        let mut value = String::new();
        let mut chars = self.rest.chars();
        while let Some(c) = chars.next() {
            if c == quote {
                self.rest = chars.as_str();
                return Ok(value);
            }
            value.extend(if c == '\\' && quote == '"' { chars.next() } else { Some(c) });
        }
        self.rest = "";
        Err(self.expected(&format!("a closing {quote}")))
    }

    fn braced(&mut self, def: &StepDef) -> Result<Options> {
        let options = self.options(def)?;
        if self.eat('}') { Ok(options) } else { Err(self.expected("an option or `}`")) }
    }

    fn options(&mut self, def: &StepDef) -> Result<Options> {
        let mut options = Options::default();
        loop {
            let key = self.word();
            if key.is_empty() {
                return Ok(options);
            }
            let value = if self.eat('=') { Some(self.value()?) } else { None };
            options.add(def, key, value.as_deref())?;
            let is_list = def.options.iter().any(|option| option.name == key && option.is_repeated);
            while self.eat(',') && is_list && !self.is_at_key(def) {
                options.add(def, key, Some(&self.value()?))?;
            }
        }
    }

    /// After a comma, tells the next option from the next value of a list.
    fn is_at_key(mut self, def: &StepDef) -> bool {
        let word = self.word();
        let is_flag = |option: &crate::OptionDef| option.kind == crate::OptionKind::Flag;
        self.eat('=') || def.options.iter().any(|option| option.name == word && is_flag(option))
    }

    fn expected(&self, what: &str) -> Diagnostic {
        let column = self.text[..self.text.len() - self.rest.len()].chars().count() + 1;
        let message = format!("expected {what} at column {column} of `{}`", self.text);
        Diagnostic::error(Loc::Unknown, message)
    }
}
