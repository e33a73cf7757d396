//! Emits a Fabric as SystemVerilog. `docs/rtl.md` describes the design and its interface.

mod cores;

pub use cores::{Core, SourceFile};
