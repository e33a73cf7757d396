//! Each rule of discovery, on a small program. `fixture.rs` has the text around each snippet.

mod aggregates;
mod control;
mod fixture;
mod instances;
mod limits;
mod types;
mod values;
