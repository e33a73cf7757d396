//! A body as discovery runs it. Bindings are substituted and values are numbered beforehand, so
//! that an iteration looks up nothing in the IR.

use std::{
    cell::{Cell, RefCell},
    ops::Range,
    rc::Rc,
};

use smallvec::SmallVec;
use weftc_core::{Op, Set, Type, eval::Computation};
use weftc_llzk::{Constant, Fold};

use super::{
    cost::Growth,
    endless::Tautology,
    rolled::{Integers, Rolled},
    shape::Shape,
};

/// The number of a value within its function.
pub(super) type Slot = usize;

pub(super) struct Body {
    pub(super) arguments: Range<Slot>,
    /// The last is the terminator.
    pub(super) steps: Vec<Step>,
}

impl Body {
    /// The operands of the terminator.
    pub(super) fn yielded(&self) -> &[Slot] {
        self.steps.last().map_or(&[], |step| &step.operands)
    }
}

pub(super) struct Step {
    pub(super) op: Op,
    pub(super) operands: SmallVec<[Slot; 4]>,
    pub(super) results: Range<Slot>,
    pub(super) action: Action,
    /// What one execution counts toward the limit on steps.
    pub(super) cost: u64,
    pub(super) is_visited: Cell<bool>,
}

pub(super) enum Action {
    /// Its results stay unknown, and it changes no aggregate.
    Nothing,
    Constant(Constant),
    /// The commonest kind of fold, which works on bare words.
    Integer(Computation, Type),
    Fold(Fold, Growth),
    /// A cast that changes no type.
    Forward,
    Allocate(Allocation),
    /// Copies out a part of the first operand. The shape is that of the result's type.
    Read(Part, Rc<Shape>),
    /// Copies the last operand into a part of the first.
    Write(Part),
    Length,
    /// It is not looked into, so its results may be the aggregates that it is given.
    Opaque {
        may_write: bool,
        /// The results that are arrays or pods.
        aggregates: Vec<Slot>,
        rolled_results: Vec<RolledResult>,
    },
    If(Body, Option<Body>),
    For {
        body: Body,
        counter: Type,
        is_unsigned: bool,
    },
    While {
        before: Body,
        after: Body,
        tautology: Option<Tautology>,
    },
    /// A branch, or an op with regions that discovery has no rule for.
    Unsupported,
}

pub(super) struct Allocation {
    pub(super) shape: Rc<Shape>,
    /// The inputs of each affine map in the type.
    pub(super) map_inputs: Vec<Vec<Slot>>,
    /// The indices and value of each element that it is given.
    pub(super) initial: Vec<(Vec<u64>, Slot)>,
}

pub(super) enum Part {
    /// The position of a pod's record.
    Record(u64),
    Indices(Vec<Slot>),
}

/// A call's result whose struct arguments come from the call's map operands.
pub(super) struct RolledResult {
    pub(super) rolled: Rolled,
    /// The inputs of each map. Some are missing if the call has too few groups.
    pub(super) map_inputs: Vec<Vec<Slot>>,
    /// What has been requested already, so that a repeat builds no type.
    pub(super) seen: RefCell<Set<Integers>>,
}
