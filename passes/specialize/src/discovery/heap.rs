//! What is known of values, and of the arrays and pods that a function allocates.

use std::{cell::RefCell, mem, rc::Rc};

use weftc_core::{Op, Type};
use weftc_llzk::Constant;

use super::{
    cells::{Cell, Census, Contents, Path},
    shape::Shape,
};

/// How many groups of up to 16 elements may be alive.
pub(super) const MAX_GROUPS: usize = 1 << 18;

#[derive(Clone, Default)]
pub(super) enum Fact {
    /// Nothing is known, except that it is none of the function's own aggregates.
    #[default]
    Unknown,
    Known(Constant),
    Aggregate(Aggregate),
    /// It may be any of the function's own aggregates.
    Alias,
}

impl Fact {
    pub(super) fn constant(&self) -> Option<&Constant> {
        match self {
            Self::Known(constant) => Some(constant),
            _ => None,
        }
    }

    /// In place if it can, as moving a whole fact is most of the time of an integer op.
    #[inline]
    pub(super) fn set_integer(&mut self, value: u64, of: Type) {
        match self {
            Self::Known(Constant::Int { bits, ty }) => (*bits, *ty) = (value, of),
            _ => *self = Self::Known(Constant::Int { bits: value, ty: of }),
        }
    }

    pub(super) fn may_be_local(&self) -> bool {
        matches!(self, Self::Aggregate(_) | Self::Alias)
    }

    /// What holds of a value that is this or `other`.
    pub(super) fn join(self, other: &Self) -> Self {
        match (&self, other) {
            (Self::Known(a), Self::Known(b)) if a == b => self,
            (Self::Aggregate(a), Self::Aggregate(b)) if Rc::ptr_eq(&a.0, &b.0) => self,
            _ if self.may_be_local() || other.may_be_local() => Self::Alias,
            _ => Self::Unknown,
        }
    }
}

/// One allocation. Its clones refer to it.
#[derive(Clone)]
pub(super) struct Aggregate(Rc<RefCell<Storage>>);

impl Aggregate {
    pub(super) fn shape(&self) -> Rc<Shape> {
        self.0.borrow().contents.shape.clone()
    }
}

#[derive(Clone)]
struct Storage {
    contents: Contents,
    /// The contents hold only in this epoch.
    epoch: u64,
    /// The latest trial that made or saved it.
    trial: u64,
}

/// Work that will be undone: one side of a branch that may not be taken.
pub(super) struct Trial {
    epoch: u64,
    outer: u64,
    saved: usize,
}

#[derive(Default)]
pub(super) struct Heap {
    /// Numbers epochs and trials.
    clock: u64,
    /// A new epoch forgets all contents at once.
    epoch: u64,
    /// The innermost trial, or 0.
    trial: u64,
    /// Each aggregate that a trial has changed, as it was before.
    saved: Vec<(Aggregate, Storage)>,
    census: Census,
    /// The first write that [`MAX_GROUPS`] kept from being remembered.
    pub(super) overflow: Option<Op>,
}

impl Heap {
    pub(super) fn allocate(&self, shape: Rc<Shape>) -> Fact {
        self.hold(Contents { shape, root: Cell::Unknown })
    }

    fn hold(&self, contents: Contents) -> Fact {
        if contents.shape.is_scalar() {
            return Fact::Unknown;
        }
        let storage = Storage { contents, epoch: self.epoch, trial: self.trial };
        Fact::Aggregate(Aggregate(Rc::new(RefCell::new(storage))))
    }

    fn root<'s>(&self, storage: &'s Storage) -> &'s Cell {
        if storage.epoch == self.epoch { &storage.contents.root } else { &Cell::Unknown }
    }

    /// A copy of an element or a subarray. `declared` is the shape of the result's type.
    pub(super) fn read(&self, from: &Fact, indices: Option<&[u64]>, declared: &Rc<Shape>) -> Fact {
        let (Fact::Aggregate(aggregate), Some(indices)) = (from, indices) else {
            return self.allocate(declared.clone());
        };
        let storage = aggregate.0.borrow();
        let whole = &storage.contents.shape;
        let cell = Path::new(whole, indices).and_then(|path| self.root(&storage).get(&path));
        match cell {
            Some(Cell::Constant(constant)) => Fact::Known(constant.clone()),
            Some(Cell::Nested(contents)) => self.hold(Contents::clone(contents)),
            _ if declared.is_scalar() => Fact::Unknown,
            _ => match whole.part(indices).filter(|shape| cell.is_some() || shape.is_sized()) {
                Some(shape) => {
                    self.hold(Contents { shape, root: cell.cloned().unwrap_or_default() })
                }
                None => self.allocate(declared.clone()),
            },
        }
    }

    /// Stores a copy of `value` as an element or a subarray.
    pub(super) fn write(&mut self, op: Op, to: &Fact, indices: Option<&[u64]>, value: &Fact) {
        let Fact::Aggregate(aggregate) = to else { return self.forget(to) };
        let shape = aggregate.shape();
        let Some((indices, path)) = indices.and_then(|at| Some((at, Path::new(&shape, at)?)))
        else {
            return self.forget(to);
        };
        let cell = self.copy(value, &shape, indices);
        self.change(aggregate, |root, census| root.set(&path, cell, census));
        if self.census.groups() > MAX_GROUPS {
            self.overflow.get_or_insert(op);
            self.forget(to);
        }
    }

    /// The cell for `value` at `indices` of `whole`. A value that does not fit there is unknown.
    fn copy(&self, value: &Fact, whole: &Shape, indices: &[u64]) -> Cell {
        let is_element = indices.len() == whole.rank();
        match value {
            Fact::Known(constant) if is_element => Cell::Constant(constant.clone()),
            Fact::Aggregate(aggregate) => {
                let storage = aggregate.0.borrow();
                let (shape, root) = (storage.contents.shape.clone(), self.root(&storage).clone());
                match whole.part(indices) {
                    Some(part) if part.depth() != shape.depth() => Cell::Unknown,
                    Some(_) if is_element => Cell::nested(Contents { shape, root }, &self.census),
                    Some(part) if part.has_extents_of(&shape) => root,
                    _ => Cell::Unknown,
                }
            }
            _ => Cell::Unknown,
        }
    }

    /// Forgets the contents of whatever `value` may be.
    pub(super) fn forget(&mut self, value: &Fact) {
        match value {
            Fact::Aggregate(aggregate) => self.change(aggregate, |root, _| *root = Cell::Unknown),
            Fact::Alias => self.forget_all(),
            Fact::Unknown | Fact::Known(_) => {}
        }
    }

    pub(super) fn forget_all(&mut self) {
        self.clock += 1;
        self.epoch = self.clock;
    }

    fn change(&mut self, aggregate: &Aggregate, edit: impl FnOnce(&mut Cell, &Census)) {
        let mut storage = aggregate.0.borrow_mut();
        if storage.trial < self.trial {
            self.saved.push((aggregate.clone(), storage.clone()));
            storage.trial = self.trial;
        }
        if mem::replace(&mut storage.epoch, self.epoch) != self.epoch {
            storage.contents.root = Cell::Unknown;
        }
        edit(&mut storage.contents.root, &self.census);
    }

    pub(super) fn begin_trial(&mut self) -> Trial {
        self.clock += 1;
        let outer = mem::replace(&mut self.trial, self.clock);
        Trial { epoch: self.epoch, outer, saved: self.saved.len() }
    }

    pub(super) fn undo(&mut self, trial: Trial) {
        for (aggregate, storage) in self.saved.drain(trial.saved..).rev() {
            aggregate.0.replace(storage);
        }
        (self.epoch, self.trial) = (trial.epoch, trial.outer);
    }
}
