//! A compiler from C, C++, LLVM IR and MLIR to a reconfigurable dataflow array.
