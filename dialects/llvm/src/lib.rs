//! MLIR's llvm dialect.
