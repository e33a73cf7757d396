//! The specialization of LLZK templates. `docs/specialize.md` is its manual.

mod discovery;
mod monomorphize;

pub use discovery::{Discovered, Discovery, DiscoveryOptions, FamilyElement, Request, UnknownLoop};
pub use monomorphize::{MonomorphizeOptions, monomorphize};
pub use weftc_llzk::Bindings;
