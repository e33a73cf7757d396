//! MLIR's func, cf, scf, memref and ub dialects, and Spatial regions.

pub mod cf;
pub mod func;
mod index_list;
pub mod memref;
mod regions;
pub mod scf;
mod spatial;
pub mod ub;

pub use index_list::Index;
pub use spatial::{SpatialRegion, SpatialYield};
