//! MLIR's func, cf, scf, memref and ub dialects, and Spatial regions.

pub mod cf;
pub mod func;
pub mod memref;
pub mod scf;
mod spatial;
pub mod ub;

pub use spatial::{SpatialRegion, SpatialYield};

use weftc_core::{Block, Ir, Region};

/// The block of a region that the verifier requires to have one.
fn only_block(region: Region, ir: &Ir) -> Block {
    region.entry(ir).expect("the region has a block")
}
