//! MLIR's func, cf, scf, memref and ub dialects, and Spatial regions.
