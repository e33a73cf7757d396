//! The contents of an array or pod: a sparse tree that copies share.
//!
//! A copy takes constant time, and a write copies only the shared nodes on its path. So the idiom
//! that reads an array out of a pod, sets one element and stores it back stays cheap.

use std::rc::Rc;

use smallvec::SmallVec;
use weftc_llzk::Constant;

use super::shape::Shape;

const DIGIT_BITS: u32 = 4;

#[derive(Clone, Default)]
pub(super) enum Cell {
    #[default]
    Unknown,
    Constant(Constant),
    /// An array or pod within another.
    Nested(Rc<Contents>),
    /// The cells whose paths begin alike.
    Group(Rc<Group>),
}

#[derive(Clone)]
pub(super) struct Contents {
    pub(super) shape: Rc<Shape>,
    pub(super) root: Cell,
}

#[derive(Clone)]
pub(super) struct Group {
    cells: Vec<Cell>,
    _counted_in: Census,
}

/// Counts the groups that are alive, as each holds a clone.
#[derive(Clone, Default)]
pub(super) struct Census(Rc<()>);

impl Census {
    pub(super) fn groups(&self) -> usize {
        Rc::strong_count(&self.0) - 1
    }
}

/// The way to an element or a subarray: the digits of each index in turn.
pub(super) struct Path(SmallVec<[u8; 24]>);

impl Path {
    /// `None` unless each index is known to be in range.
    pub(super) fn new(shape: &Shape, indices: &[u64]) -> Option<Self> {
        let mut digits = SmallVec::new();
        for (dimension, &index) in indices.iter().enumerate() {
            let last = shape.extent(dimension)?.checked_sub(1).filter(|&last| index <= last)?;
            for place in (0..=(last | 1).ilog2() / DIGIT_BITS).rev() {
                digits.push((index >> (place * DIGIT_BITS)) as u8 % (1 << DIGIT_BITS));
            }
        }
        Some(Self(digits))
    }
}

impl Cell {
    fn empty_group(census: &Census) -> Self {
        Self::Group(Rc::new(Group { cells: Vec::new(), _counted_in: census.clone() }))
    }

    pub(super) fn nested(mut contents: Contents, census: &Census) -> Self {
        // Even an empty aggregate takes room, so it gets a group to be counted by.
        if matches!(contents.root, Self::Unknown) {
            contents.root = Self::empty_group(census);
        }
        Self::Nested(Rc::new(contents))
    }

    /// `None` where nothing is known.
    pub(super) fn get(&self, path: &Path) -> Option<&Self> {
        let cell = path.0.iter().try_fold(self, |cell, &digit| match cell {
            Self::Group(group) => group.cells.get(usize::from(digit)),
            _ => None,
        });
        cell.filter(|cell| !matches!(cell, Self::Unknown))
    }

    pub(super) fn set(&mut self, path: &Path, value: Self, census: &Census) {
        if matches!(value, Self::Unknown) && self.get(path).is_none() {
            return;
        }
        let target = path.0.iter().fold(self, |cell, &digit| cell.child(digit.into(), census));
        *target = value;
    }

    fn child(&mut self, index: usize, census: &Census) -> &mut Self {
        let Self::Group(group) = self else {
            *self = Self::empty_group(census);
            return self.child(index, census);
        };
        let cells = &mut Rc::make_mut(group).cells;
        if cells.len() <= index {
            cells.resize((index + 1).next_power_of_two(), Self::Unknown);
        }
        &mut cells[index]
    }
}
