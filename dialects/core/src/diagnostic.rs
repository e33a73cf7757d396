//! Messages for the user. Libraries return them as data, and the driver renders them.

use std::fmt;

use crate::Loc;

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Severity {
    /// The input is refused.
    Error,
    /// Weft broke one of its own invariants. This is never a reason to drop a candidate.
    Internal,
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Note {
    pub loc: Loc,
    pub message: String,
}

/// A failure with its place, its cause and what to try next.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Diagnostic(Box<Parts>);

#[derive(Clone, PartialEq, Eq, Debug)]
struct Parts {
    severity: Severity,
    loc: Loc,
    message: String,
    notes: Vec<Note>,
    help: Option<String>,
}

impl Diagnostic {
    pub fn error(loc: Loc, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Parts { severity: Severity::Error, loc, message, notes: vec![], help: None }))
    }

    pub fn internal(loc: Loc, message: impl Into<String>) -> Self {
        Self::error(loc, message).into_internal()
    }

    /// Blames Weft, as when a pass's output does not verify.
    pub fn into_internal(mut self) -> Self {
        self.0.severity = Severity::Internal;
        self
    }

    /// Places it at `loc`, unless it names a line already.
    pub fn or_at(mut self, loc: Loc) -> Self {
        self.0.loc = self.0.loc.or(loc);
        self
    }

    pub fn with_note(mut self, loc: Loc, message: impl Into<String>) -> Self {
        self.0.notes.push(Note { loc, message: message.into() });
        self
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Gives it this help, if there is one, in place of any other.
    pub fn with_suggestion(mut self, suggestion: Option<String>) -> Self {
        self.0.help = suggestion.or(self.0.help);
        self
    }

    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    pub fn loc(&self) -> Loc {
        self.0.loc
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn notes(&self) -> &[Note] {
        &self.0.notes
    }

    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = |loc: Loc| loc.source().map(|point| format!("{point}: ")).unwrap_or_default();
        let label = match self.severity() {
            Severity::Error => "error",
            Severity::Internal => "internal error",
        };
        write!(f, "{}{label}: {}", place(self.loc()), self.message())?;
        for note in self.notes() {
            write!(f, "\n{}note: {}", place(note.loc), note.message)?;
        }
        self.help().map_or(Ok(()), |help| write!(f, "\nhelp: {help}"))
    }
}

impl std::error::Error for Diagnostic {}

/// Returns an error at a location, with a formatted message.
#[macro_export]
macro_rules! fail {
    ($loc:expr, $($message:tt)+) => {
        return Err($crate::Diagnostic::error($loc, format!($($message)+)))
    };
}
