//! Passes, generators, pipelines, candidates and lineage.
//!
//! A [`Pass`] turns one program into one program. A [`Generator`] turns a set of immutable
//! [`Candidate`]s into a set, and records one [`Decision`] on each parent-to-child edge. Both are
//! registered as a [`StepDef`], and a [`Pipeline`] names them:
//!
//! ```text
//! inventory::submit!(
//!     StepDef::generator("unroll", "Unrolls loops", |options| {
//!         Box::new(Unroll { factor: options.integer("factor") })
//!     })
//!     .options(const { &[OptionDef::integer("factor", "Try only this factor")] })
//! );
//! ```

mod candidate;
mod extensions;
mod generator;
mod lineage;
mod options;
mod pipeline;
mod registry;
mod site;

pub use candidate::{Candidate, Draft, Identity, Item};
pub use extensions::Context;
pub use generator::{DropReason, Dropped, Generator, Offspring};
pub use lineage::{Choice, Decision, Edge};
pub use options::{OptionDef, OptionKind, Options};
pub use pipeline::{Outcome, Pipeline, State, Step, quote};
pub use registry::{Role, StepDef, Turn};
pub use site::{Edit, Focus, Site};

use weftc_core::{Program, Result};

/// Turns one program into one program. The pipeline verifies the result.
pub trait Pass: Send + Sync {
    fn run(&self, program: &mut Program, context: &Context) -> Result<()>;
}

/// A pass without options is just a function.
impl<F: Fn(&mut Program) -> Result<()> + Send + Sync> Pass for F {
    fn run(&self, program: &mut Program, _: &Context) -> Result<()> {
        self(program)
    }
}
