//! Removes the flags, results and carried values that structured control flow does not need.

mod dead;
mod fold;

use weftc_core::{Block, Ir};

pub use dead::{is_removable, remove_dead};
pub use fold::fold_op;

/// Each round is linear, and settles all but what a loop feeds back to itself.
const MAX_ROUNDS: usize = 8;

pub(crate) fn tidy(ir: &mut Ir, body: Block) {
    for round in 0..MAX_ROUNDS {
        if !fold::fold_block(ir, body) && round > 0 {
            break;
        }
        dead::remove_dead(ir, body);
    }
}
