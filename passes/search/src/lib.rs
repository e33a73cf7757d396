//! The search, and evaluation in stages. `docs/search.md` describes both.

mod beam;
mod budget;
mod chain;
mod cost;
mod evaluator;
mod generator;
mod rank;

pub use budget::Budget;
pub use evaluator::{Evaluated, EvaluatedGraph, Evaluator, Progress, STACK_BYTES};
pub use rank::Ranking;
