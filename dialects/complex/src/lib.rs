//! MLIR's complex dialect.
