//! A reader and a writer for textual LLVM IR, as clang 15 to 22 and flang emit it.
//!
//! The reader gives what MLIR's importer would. The writer spells everything in its oldest form,
//! which later releases of LLVM upgrade, so its text suits the compiler that made the input.

mod arguments;
mod intrinsics;
mod read;
mod spelling;
mod write;

pub use read::read;
pub use write::write;

/// How deep types, constants and metadata may nest. As MLIR text, they then fit inside a function.
const MAX_NESTING: u32 = 200;
