//! Damages the inputs of every reader. Each must be refused with an error, or else be fit for what
//! follows the reader. `docs/testing.md` says how to run more, and how to repeat a failure.

mod campaign;
mod commands;
mod fabrics;
mod mutate;
mod programs;
mod seeds;

use weftc as _;
use weftc_core::OpDef;

#[test]
fn every_format_compiles() {
    for def in OpDef::all() {
        assert_eq!(def.check_format(), Ok(()), "{}", def.name);
    }
}
