//! Emits a Fabric as SystemVerilog. `docs/rtl.md` describes the design and its interface.

mod area;
mod cores;
mod design;

pub use area::{Area, AreaModel};
pub use cores::{Core, SourceFile};
pub use design::emit;
