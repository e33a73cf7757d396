//! The ops of special-math units. `docs/special-math.md` describes their use.
//!
//! A transcendental op of `math` says which function to compute, and has no meaning. An op here is
//! one unit's algorithm for it: its meaning is that unit's bits, and it carries its accuracy [`Tier`].
//!
//! [`MixedFma`] is the op of the mixed-precision unit, which `docs/narrowing.md` describes.

mod mixed;
mod model;
mod ops;
mod reference;
mod tier;

pub use mixed::{MixedFma, MixedMode};
pub use model::{Model, is_special};
pub use reference::Reference;
pub use tier::{TIER, Tier};
