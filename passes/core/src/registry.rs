//! The passes and generators that are linked into this program.

use weftc_core::{Diagnostic, Loc, Result, did_you_mean};

use crate::{Generator, OptionDef, Options, Pass};

/// The declaration of a pass or generator. Register it with `inventory::submit!`.
#[non_exhaustive]
pub struct StepDef {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub description: &'static str,
    pub options: &'static [OptionDef],
    pub role: Role,
    /// Whether it may be nested, as in `func.func(...)`.
    pub is_local: bool,
    /// Whether `search` runs this generator, and when.
    pub turn: Option<Turn>,
}

/// What a step is, and how to make it from options that have passed its declaration.
#[derive(Clone, Copy)]
pub enum Role {
    Pass(fn(&Options) -> Box<dyn Pass>),
    Generator(fn(&Options) -> Box<dyn Generator>),
    /// A generator that checks admission, and so may end a pipeline that is to be compiled.
    Gate(fn(&Options) -> Box<dyn Generator>),
}

/// When a search runs a generator.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
#[non_exhaustive]
pub enum Turn {
    Enabling,
    Improving,
}

inventory::collect!(StepDef);

impl StepDef {
    const fn new(name: &'static str, description: &'static str, role: Role) -> Self {
        Self { name, aliases: &[], description, options: &[], role, is_local: false, turn: None }
    }

    pub const fn pass(
        name: &'static str,
        description: &'static str,
        make: fn(&Options) -> Box<dyn Pass>,
    ) -> Self {
        Self::new(name, description, Role::Pass(make))
    }

    pub const fn generator(
        name: &'static str,
        description: &'static str,
        make: fn(&Options) -> Box<dyn Generator>,
    ) -> Self {
        Self::new(name, description, Role::Generator(make))
    }

    pub const fn gate(
        name: &'static str,
        description: &'static str,
        make: fn(&Options) -> Box<dyn Generator>,
    ) -> Self {
        Self::new(name, description, Role::Gate(make))
    }

    pub const fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub const fn options(self, options: &'static [OptionDef]) -> Self {
        Self { options, ..self }
    }

    /// Declares that a pass treats each function by itself, and adds or removes no symbol.
    pub const fn local(self) -> Self {
        Self { is_local: true, ..self }
    }

    /// Declares that `search` runs this generator, with no options. It must emit its parent, and
    /// heed [`Focus`](crate::Focus).
    pub const fn searched(self) -> Self {
        Self { turn: Some(Turn::Improving), ..self }
    }

    /// Like [`Self::searched`], for one whose decisions open the way for others. It goes first, and a
    /// child of it is followed even if it gains nothing yet.
    pub const fn searched_first(self) -> Self {
        Self { turn: Some(Turn::Enabling), ..self }
    }

    /// Every registered step, by name.
    pub fn all() -> Vec<&'static Self> {
        let mut all: Vec<_> = inventory::iter::<Self>.into_iter().collect();
        all.sort_by_key(|def| def.name);
        all
    }

    /// Its name, then its aliases.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.name).chain(self.aliases.iter().copied())
    }

    pub fn lookup(name: &str) -> Result<&'static Self> {
        let all = Self::all();
        let mut matches = all.iter().filter(|def| def.names().any(|own| own == name));
        match (matches.next(), matches.next()) {
            (Some(def), None) => Ok(def),
            (Some(_), Some(_)) => {
                Err(Diagnostic::internal(Loc::Unknown, format!("`{name}` is registered twice")))
            }
            (None, _) => {
                let help = did_you_mean(name, all.iter().flat_map(|def| def.names()))
                    .unwrap_or_else(|| "`weftc opt --list-passes` lists them all".into());
                Err(Diagnostic::error(Loc::Unknown, format!("unknown pass `{name}`"))
                    .with_help(help))
            }
        }
    }
}
