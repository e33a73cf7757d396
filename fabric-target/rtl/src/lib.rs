//! Emits a Fabric as SystemVerilog. `docs/rtl.md` describes the design and its interface.

mod cores;
mod design;

pub use cores::{Core, SourceFile};
pub use design::emit;
