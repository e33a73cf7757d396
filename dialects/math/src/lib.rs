//! MLIR's math dialect.
