//! Canonical bytes, and their BLAKE3 hashes.
//!
//! A digest leaves out locations, and spells each symbol and `distinct` id as its index in a list
//! beside the hash. Only the whole program gives those a meaning, so digests never go stale.

use std::{cell::RefCell, fmt, rc::Rc};

use weftc_core::{Attr, AttrKind, Map, Name, NamedAttr, Set, Type};

use super::frozen::Frozen;

/// Names a candidate by its contents.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Identity(pub(super) [u8; 32]);

impl Identity {
    /// The first 12 digits, for messages.
    pub fn short(&self) -> String {
        format!("{self:.12}")
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&blake3::Hash::from_bytes(self.0).to_hex())
    }
}

impl fmt::Debug for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.short())
    }
}

pub(super) struct Digest {
    pub(super) hash: [u8; 32],
    /// The symbols that it refers to, in order of first use.
    pub(super) symbols: Vec<Name>,
    distinct_ids: Vec<u64>,
}

thread_local! {
    /// Debug metadata is a deeply shared graph, so each attribute is digested once.
    static ATTRS: RefCell<Map<Attr, Rc<Digest>>> = RefCell::default();
}

impl Digest {
    /// The op's own symbol name is left out, and so is any attribute that has its default value.
    pub(super) fn of_op(frozen: &Frozen) -> Self {
        let mut encoder = Encoder::default();
        let mut attrs = frozen.attrs.as_slice();
        encoder.number(frozen.ops.len());
        for (index, op) in frozen.ops.iter().enumerate() {
            encoder.text(op.def.name);
            for count in [op.operands, op.results, op.successors, op.regions] {
                encoder.number(count as usize);
            }
            let own;
            (own, attrs) = attrs.split_at(op.attrs as usize);
            encoder.entries(own.iter().filter(|&&(key, value)| {
                let mut slots = op.def.attrs.iter().filter(|slot| slot.name == &*key);
                let is_own_name = index == 0 && &*key == "sym_name";
                !is_own_name && !slots.any(|slot| slot.is_default(value))
            }));
        }
        for list in [&frozen.counts, &frozen.operands, &frozen.successors] {
            encoder.number(list.len());
            list.iter().for_each(|&number| encoder.number(number as usize));
        }
        frozen.types.iter().for_each(|&ty| encoder.ty(ty));
        encoder.finish()
    }

    pub(super) fn of_attr(attr: Attr) -> Rc<Self> {
        if let Some(known) = ATTRS.with_borrow(|known| known.get(&attr).cloned()) {
            return known;
        }
        let mut encoder = Encoder::default();
        encoder.contents(attr);
        let digest = Rc::new(encoder.finish());
        ATTRS.with_borrow_mut(|known| known.insert(attr, digest.clone()));
        digest
    }
}

/// Writes bytes from which the sequence of calls could be recovered.
#[derive(Default)]
pub(super) struct Encoder {
    bytes: Vec<u8>,
    symbols: Set<Name>,
    distinct_ids: Set<u64>,
    types: Set<Type>,
}

impl Encoder {
    pub(super) fn number(&mut self, mut number: usize) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len());
        self.bytes.extend_from_slice(bytes);
    }

    pub(super) fn text(&mut self, text: &str) {
        self.bytes(text.as_bytes());
    }

    pub(super) fn finish(self) -> Digest {
        Digest {
            hash: blake3::hash(&self.bytes).into(),
            symbols: self.symbols.into_iter().collect(),
            distinct_ids: self.distinct_ids.into_iter().collect(),
        }
    }

    /// Writes a digest but for its symbols, which the caller must spell next.
    pub(super) fn part(&mut self, digest: &Digest) {
        self.bytes.extend_from_slice(&digest.hash);
        digest.distinct_ids.iter().for_each(|&id| self.distinct_id(id));
    }

    fn distinct_id(&mut self, id: u64) {
        let (index, _) = self.distinct_ids.insert_full(id);
        self.number(index);
    }

    fn symbol(&mut self, name: Name) {
        let (index, _) = self.symbols.insert_full(name);
        self.number(index);
    }

    /// A type is spelt out once, and after that by its number.
    fn ty(&mut self, ty: Type) {
        let (index, is_new) = self.types.insert_full(ty);
        self.number(index);
        if is_new {
            self.bytes(&Digest::of_attr(Attr::ty(ty)).hash);
        }
    }

    fn attr(&mut self, attr: Attr) {
        let digest = Digest::of_attr(attr);
        self.part(&digest);
        digest.symbols.iter().for_each(|&name| self.symbol(name));
    }

    fn entries<'a>(&mut self, entries: impl Iterator<Item = &'a NamedAttr> + Clone) {
        self.number(entries.clone().count());
        for (key, value) in entries {
            self.text(key);
            self.attr(*value);
        }
    }

    fn contents(&mut self, attr: Attr) {
        match attr.kind() {
            AttrKind::Location(_) => self.text("location"),
            AttrKind::String(bytes) => {
                self.text("string");
                self.bytes(bytes);
            }
            AttrKind::DenseElements { ty, data } => {
                self.text("dense");
                self.ty(*ty);
                self.bytes(data);
            }
            AttrKind::Array(items) => {
                self.text("array");
                items.iter().for_each(|&item| self.attr(item));
            }
            AttrKind::Sequence(pieces) => {
                self.text("sequence");
                pieces.iter().for_each(|&piece| self.attr(piece));
            }
            AttrKind::Distinct { id, value } => {
                self.text("distinct");
                self.distinct_id(*id);
                self.attr(*value);
            }
            AttrKind::Dictionary(entries) => {
                self.text("dictionary");
                self.entries(entries.iter());
            }
            AttrKind::SymbolRef(path) => {
                self.text("symbol");
                self.symbol(path[0]);
                path[1..].iter().for_each(|nested| self.text(nested));
            }
            AttrKind::Dialect { name, params } => {
                self.text("dialect");
                self.text(name);
                for param in params {
                    self.text(param.key.as_deref().unwrap_or_default());
                    self.attr(param.value);
                }
            }
            _ => {
                self.text("text");
                self.text(&attr.to_string());
            }
        }
    }
}
