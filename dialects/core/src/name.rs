//! Interned strings.

use std::{cmp::Ordering, fmt, ops::Deref};

use internment::Intern;

use crate::intern::Recent;

/// An interned string: a symbol, an attribute key or a file name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Name(Intern<str>);

impl Name {
    pub fn new(text: &str) -> Self {
        thread_local!(static RECENT: Recent<str> = const { Recent::new() });
        Self(RECENT.with(|recent| recent.intern(text)))
    }

    pub fn as_str(self) -> &'static str {
        self.0.as_ref()
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        // Most keys differ in their first byte, and that saves a call.
        let (a, b) = (self.as_bytes(), other.as_bytes());
        a.first().cmp(&b.first()).then_with(|| a.cmp(b))
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}
