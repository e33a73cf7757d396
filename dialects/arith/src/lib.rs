//! MLIR's arith dialect.
