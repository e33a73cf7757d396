//! A reader and a writer for textual LLVM IR.
