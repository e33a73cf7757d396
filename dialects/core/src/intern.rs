//! What makes interning cheap.

use std::{
    cell::Cell,
    fmt,
    hash::{BuildHasher, Hash, Hasher},
};

use internment::Intern;
use rustc_hash::FxBuildHasher;

const SLOTS: usize = 512;

/// What a thread has lately interned, by hash.
///
/// The tables of the process are each behind a lock. Nearly all that a thread asks of them it has
/// asked just before, so it looks here first.
pub(crate) struct Recent<T: ?Sized + 'static>([Slot<T>; SLOTS]);

type Slot<T> = Cell<Option<(u64, Intern<T>)>>;

impl<T: ?Sized> Recent<T> {
    pub(crate) const fn new() -> Self {
        Self([const { Cell::new(None) }; SLOTS])
    }

    fn get(&self, hash: u64) -> Option<Intern<T>> {
        self.0[hash as usize % SLOTS].get().filter(|&(own, _)| own == hash).map(|(_, known)| known)
    }

    fn keep(&self, hash: u64, interned: Intern<T>) -> Intern<T> {
        self.0[hash as usize % SLOTS].set(Some((hash, interned)));
        interned
    }
}

impl Recent<str> {
    pub(crate) fn intern(&self, text: &str) -> Intern<str> {
        let hash = FxBuildHasher.hash_one(text);
        let known = self.get(hash).filter(|known| **known == *text);
        known.unwrap_or_else(|| self.keep(hash, text.into()))
    }
}

impl<T: Eq + Hash + Send + Sync> Recent<Hashed<T>> {
    #[inline]
    pub(crate) fn intern(&self, value: T) -> Intern<Hashed<T>> {
        let hash = FxBuildHasher.hash_one(&value);
        match self.get(hash) {
            Some(known) if known.value == value => known,
            _ => self.keep(hash, Intern::new(Hashed { hash, value })),
        }
    }
}

/// A value that is hashed once, however often its table grows.
#[derive(PartialEq, Eq)]
pub(crate) struct Hashed<T> {
    hash: u64,
    pub(crate) value: T,
}

impl<T> Hash for Hashed<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl<T: fmt::Debug> fmt::Debug for Hashed<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}
