//! The launch arguments that stand for a region's inputs. A memref is its address and its sizes.

use weftc_core::{Attr, Builder, Op, Type, Value};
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
    pub(crate) fn build(self, builder: &mut Builder, region: Op) -> Value {
        match self {
            Self::Scalar { operand } => region.operand(builder.ir, operand),
            Self::Address { operand } => {
                let source = region.operand(builder.ir, operand);
                builder.value(
                    memref::ExtractAlignedPointerAsIndex::build()
                        .operands([source])
                        .result(Type::index()),
                )
            }
            Self::Size { operand, dimension } => {
                let source = region.operand(builder.ir, operand);
                let dimension =
                    weftc_arith::constant(builder, Attr::int(dimension as u64, Type::index()));
                builder
                    .value(memref::Dim::build().operands([source, dimension]).result(Type::index()))
            }
        }
    }
}
