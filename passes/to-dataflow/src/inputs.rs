//! The launch arguments that stand for a region's inputs. A memref is its address and its sizes.

use weftc_core::{Builder, Op, Type, Value};
use weftc_raise::emit::Emit;
use weftc_structured::memref;

/// One launch argument, in terms of an operand of the region.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) enum Input {
    Scalar { operand: usize },
    Address { operand: usize },
    Size { operand: usize, dimension: usize },
}

impl Input {
    /// Computes the argument on the host.
    pub(crate) fn build(self, b: &mut Builder, region: Op) -> Value {
        let (Self::Scalar { operand } | Self::Address { operand } | Self::Size { operand, .. }) =
            self;
        let source = region.operand(b.ir, operand);
        match self {
            Self::Scalar { .. } => source,
            Self::Address { .. } => {
                b.cast::<memref::ExtractAlignedPointerAsIndex>(source, Type::index())
            }
            Self::Size { dimension, .. } => {
                let operands = [source, b.int(dimension as u64, Type::index())];
                b.value(memref::Dim::build().operands(operands).result(Type::index()))
            }
        }
    }
}
