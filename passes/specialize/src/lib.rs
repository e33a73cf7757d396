//! The specialization of LLZK templates. `docs/specialize.md` is its manual.

mod discovery;

pub use discovery::{
    Discovered, Discovery, DiscoveryOptions, FamilyElement, Request, UnknownWhile,
};
pub use weftc_llzk::Bindings;
