//! Computes and checks the witness of an LLZK circuit; `docs/witness.md` gives the semantics.
//!
//! The evaluator runs templates as they are written, with bindings for each call. It uses neither
//! discovery nor monomorphization, so it is an independent check of both.

mod aggregate;
mod call;
mod circuit;
mod code;
mod constant;
mod constrain;
mod control;
mod data;
mod execute;
mod inputs;
mod json;
mod machine;
mod scope;
mod shape;
mod snapshot;
mod translate;
mod unnamed;
mod value;

pub use circuit::{Circuit, Evaluation, Options};
pub use data::{Data, Difference, Witness};
pub use inputs::Inputs;
