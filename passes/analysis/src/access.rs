//! One view of the loads and stores of `llvm` and `memref`.

use weftc_core::{Ir, Op, Type, TypeKind, Value, Values};
use weftc_llvm::{self as llvm, DataLayout};
use weftc_structured::memref;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Access {
    pub op: Op,
    /// A pointer or a memref.
    pub pointer: Value,
    pub subscripts: Subscripts,
    /// The value that a store writes; `None` for a load.
    pub stored: Option<Value>,
    /// The type of the value that it moves.
    pub ty: Type,
    /// The bytes that it touches.
    pub bytes: u64,
    /// The bytes from one element of a memref to the next.
    pub stride: u64,
    /// Neither volatile nor atomic.
    pub is_plain: bool,
}

#[derive(Clone, Debug)]
pub enum Subscripts {
    /// The pointer is the address.
    None,
    RowMajor(Values),
    /// A memref with a layout.
    Other,
}

impl Access {
    pub fn of(ir: &Ir, op: Op, layout: &DataLayout) -> Option<Self> {
        let is_store = op.is::<llvm::Store>(ir) || op.is::<memref::Store>(ir);
        if !is_store && !op.is::<llvm::Load>(ir) && !op.is::<memref::Load>(ir) {
            return None;
        }
        let operands = op.operands(ir);
        let stored = is_store.then(|| operands[0]);
        let (&pointer, indices) = operands[usize::from(is_store)..].split_first()?;
        let subscripts = match pointer.ty(ir).kind() {
            TypeKind::MemRef { layout: None, .. } => Subscripts::RowMajor(indices.into()),
            TypeKind::MemRef { .. } => Subscripts::Other,
            _ => Subscripts::None,
        };
        let ty = stored.unwrap_or_else(|| op.result(ir, 0)).ty(ir);
        // A type without a size touches anything.
        let bytes = ty
            .scalar()
            .map(|scalar| scalar.bytes().into())
            .or_else(|| layout.store_size(ty))
            .unwrap_or(u64::MAX);
        let is_plain = !llvm::is_volatile_or_atomic(ir, op);
        Some(Self {
            op,
            pointer,
            subscripts,
            stored,
            ty,
            bytes,
            stride: bytes.checked_next_power_of_two().unwrap_or(bytes),
            is_plain,
        })
    }
}
