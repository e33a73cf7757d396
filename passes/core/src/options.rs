//! The typed options of a step.

use std::{fmt, str::FromStr};

use weftc_core::{Diagnostic, Loc, Result, did_you_mean, fail};

use crate::{StepDef, quote};

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OptionDef {
    pub name: &'static str,
    pub description: &'static str,
    pub kind: OptionKind,
    pub is_required: bool,
    pub is_repeated: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum OptionKind {
    /// `true` or `false`; the bare name means `true`.
    Flag,
    /// A whole number from 0.
    Integer,
    Text,
    OneOf(&'static [&'static str]),
}

impl OptionDef {
    const fn new(name: &'static str, description: &'static str, kind: OptionKind) -> Self {
        Self { name, description, kind, is_required: false, is_repeated: false }
    }

    pub const fn flag(name: &'static str, description: &'static str) -> Self {
        Self::new(name, description, OptionKind::Flag)
    }

    pub const fn integer(name: &'static str, description: &'static str) -> Self {
        Self::new(name, description, OptionKind::Integer)
    }

    pub const fn text(name: &'static str, description: &'static str) -> Self {
        Self::new(name, description, OptionKind::Text)
    }

    pub const fn one_of(
        name: &'static str,
        description: &'static str,
        words: &'static [&'static str],
    ) -> Self {
        Self::new(name, description, OptionKind::OneOf(words))
    }

    pub const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    /// It may be given several times, or with a list of values.
    pub const fn repeated(self) -> Self {
        Self { is_repeated: true, ..self }
    }
}

impl OptionKind {
    fn accepts(self, value: &str) -> bool {
        match self {
            Self::Flag => value.parse::<bool>().is_ok(),
            Self::Integer => value.parse::<u64>().is_ok(),
            Self::Text => !value.trim().is_empty(),
            Self::OneOf(words) => words.contains(&value),
        }
    }
}

impl fmt::Display for OptionKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag => f.write_str("true|false"),
            Self::Integer => f.write_str("<integer>"),
            Self::Text => f.write_str("<text>"),
            Self::OneOf(words) => f.write_str(&words.join("|")),
        }
    }
}

/// The options that were given to one step, checked against its declaration.
#[derive(Clone, Default, Debug)]
pub struct Options(Vec<(&'static str, String)>);

impl Options {
    /// Adds one option. A flag needs no value.
    pub(crate) fn add(&mut self, step: &StepDef, key: &str, value: Option<&str>) -> Result<()> {
        let (name, known) = (step.name, || step.options.iter().map(|option| option.name));
        let Some(option) = step.options.iter().find(|option| option.name == key) else {
            let help = did_you_mean(key, known()).unwrap_or_else(|| match step.options {
                [] => "it takes no options".into(),
                _ => format!("its options are: {}", known().collect::<Vec<_>>().join(", ")),
            });
            let message = format!("`{name}` has no option `{key}`");
            return Err(Diagnostic::error(Loc::Unknown, message).with_help(help));
        };
        let kind = option.kind;
        let Some(value) = value.or((kind == OptionKind::Flag).then_some("true")) else {
            fail!(Loc::Unknown, "option `{key}` of `{name}` needs a value: {key}={kind}");
        };
        if !kind.accepts(value) {
            let message = format!("option `{key}` of `{name}` must be {kind}, not `{value}`");
            let words = if let OptionKind::OneOf(words) = kind { words } else { &[] };
            let suggestion = did_you_mean(value, words.iter().copied());
            return Err(Diagnostic::error(Loc::Unknown, message).with_suggestion(suggestion));
        }
        if !option.is_repeated && self.text(key).is_some() {
            fail!(Loc::Unknown, "option `{key}` of `{name}` is given twice");
        }
        self.0.push((option.name, value.to_owned()));
        Ok(())
    }

    pub(crate) fn check_required(&self, step: &StepDef, spelling: &str) -> Result<()> {
        let is_missing =
            |option: &&OptionDef| option.is_required && self.text(option.name).is_none();
        let Some(OptionDef { name, kind, .. }) = step.options.iter().find(is_missing) else {
            return Ok(());
        };
        let message = format!("{spelling} requires an explicit '{name}' option");
        let help = format!("write {}{{{name}={kind}}}", step.name);
        Err(Diagnostic::error(Loc::Unknown, message).with_help(help))
    }

    /// Every value of a repeated option, in order.
    pub fn texts<'a>(&'a self, key: &str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |(own, _)| *own == key).map(|(_, value)| value.as_str())
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.texts(key).next()
    }

    /// The value as a `T`, which must accept all that the option's kind does.
    pub fn parsed<T: FromStr>(&self, key: &str) -> Option<T> {
        self.text(key).map(|text| text.parse().ok().expect("the option's kind fits its type"))
    }

    pub fn integer(&self, key: &str) -> Option<u64> {
        self.parsed(key)
    }

    pub fn flag(&self, key: &str) -> bool {
        self.parsed(key).unwrap_or(false)
    }
}

/// `{key=value key=value}`, or nothing.
impl fmt::Display for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return Ok(());
        }
        let pairs: Vec<_> =
            self.0.iter().map(|(k, value)| format!("{k}={}", quote(value))).collect();
        write!(f, "{{{}}}", pairs.join(" "))
    }
}
