//! What a view means, for the passes that see through it.

use weftc_core::{Ir, Op};

use super::{
    AssumeAlignment, Cast, CollapseShape, ExpandShape, ReinterpretCast, SubView, Transpose, layout,
    transfer::permutation,
    view::{OFFSETS, OUTPUT_SHAPE, SIZES, STRIDES, dimension_groups, kept_dimensions},
};
use crate::Index;

/// How the elements of a view lie in its source, which is its op's first operand.
#[doc(hidden)]
pub enum Reindexing {
    Same,
    /// The offset, size and step in each dimension of the source, and the dimensions that the view keeps.
    Window {
        ranges: Vec<[Index; 3]>,
        kept: Vec<usize>,
    },
    /// For each dimension of the view, the source's.
    Permuted(Vec<usize>),
    /// For each dimension of the view, those of the source that it stands for.
    Collapsed(Vec<Vec<usize>>),
    /// For each dimension of the source, those of the view that it is split into.
    Expanded {
        groups: Vec<Vec<usize>>,
        sizes: Vec<Index>,
    },
    /// Positions among all elements of a source that has no layout.
    Restrided {
        offset: Index,
        sizes: Vec<Index>,
        strides: Vec<Index>,
    },
}

impl Reindexing {
    /// `None` for any other op, and where either memref has no rank.
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        let (&source, &view) = op.operands(ir).first().zip(op.results(ir).first())?;
        source.ty(ir).memref_shape().and(view.ty(ir).memref_shape())?;
        let window = || [OFFSETS, SIZES, STRIDES].map(|list| list.indices(op, ir));
        let groups = || dimension_groups(op.attr(ir, "reassociation")?);
        Some(if op.is::<Cast>(ir) || op.is::<AssumeAlignment>(ir) {
            Self::Same
        } else if op.is::<SubView>(ir) {
            let [offsets, sizes, steps] = window();
            let ranges = (0..sizes.len()).map(|at| [offsets[at], sizes[at], steps[at]]).collect();
            Self::Window { ranges, kept: kept_dimensions(op, ir)? }
        } else if op.is::<Transpose>(ir) {
            Self::Permuted(permutation(op, ir)?)
        } else if op.is::<CollapseShape>(ir) {
            Self::Collapsed(groups()?)
        } else if op.is::<ExpandShape>(ir) {
            Self::Expanded { groups: groups()?, sizes: OUTPUT_SHAPE.indices(op, ir) }
        } else if op.is::<ReinterpretCast>(ir) && layout::is_row_major(source.ty(ir)) {
            let [offsets, sizes, strides] = window();
            Self::Restrided { offset: offsets[0], sizes, strides }
        } else {
            return None;
        })
    }
}
