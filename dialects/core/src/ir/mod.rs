//! The IR store: small `Copy` handles over a pliron context.

mod block;
mod build;
mod carrier;
mod dominators;
mod op;
mod value;

use pliron::{context::Context, r#type::TypeHandle};
use rustc_hash::FxHashMap;

pub use block::{Block, Region};
pub(crate) use build::Parts;
pub use build::{Builder, NewOp, Position, ValueMap};
pub use op::{Op, Walk};
pub use value::{Definition, Use, Value, Values};

use crate::{Loc, Type};

/// Owns ops, blocks and regions. It is `Send` but not `Sync`, so each worker has its own.
#[derive(Default)]
pub struct Ir {
    ctx: Context,
    type_handles: FxHashMap<Type, TypeHandle>,
    /// The inverse, which is quicker than asking pliron.
    types: FxHashMap<TypeHandle, Type>,
    argument_locs: FxHashMap<Value, Loc>,
    /// The `{-# ... #-}` sections of the file that was read, verbatim.
    pub file_metadata: String,
}

impl Ir {
    pub fn new() -> Self {
        Self::default()
    }

    fn handle_of(&mut self, ty: Type) -> TypeHandle {
        *self.type_handles.entry(ty).or_insert_with(|| {
            let handle = carrier::type_handle(&self.ctx, ty);
            self.types.insert(handle, ty);
            handle
        })
    }

    #[inline]
    fn type_of(&self, handle: TypeHandle) -> Type {
        self.types[&handle]
    }
}
