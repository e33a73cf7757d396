//! Reading and writing the parts of aggregates. What goes in or comes out is a copy.

use std::rc::Rc;

use weftc_arith::IntPredicate;
use weftc_core::{Name, Result};

use super::{Item, Translator, aliases::ObjectId, mismatch};
use crate::{
    failure::Cause,
    plan::{Action, Address, BufferId, Offset, Word},
    shape::{Kind, Shape, stride},
};

/// The storage of one array, pod or struct. Values that are aliases have the same object.
#[derive(Clone)]
pub(super) struct Object {
    pub id: ObjectId,
    pub place: Rc<Place>,
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

/// An object or a part of one.
#[derive(Clone)]
pub(super) struct Place {
    pub shape: Rc<Shape>,
    /// One for each leaf of the shape.
    pub buffers: Vec<BufferId>,
    /// Which it is, in row-major order, of all that the arrays round it hold.
    instance: Offset,
}

impl Place {
    pub(super) fn address(&self, leaf: usize) -> Address {
        let offset = self.instance.times(self.shape.leaves[leaf].count);
        Address { buffer: self.buffers[leaf], offset }
    }

    pub(super) fn member(&self, name: Name) -> Option<Self> {
        let (member, leaves) = self.shape.members().find(|(member, _)| member.name == name)?;
        let (shape, buffers) = (member.shape.clone(), self.buffers[leaves].to_vec());
        Some(Self { shape, buffers, instance: self.instance.clone() })
    }

    /// The element at an index that is known to be in range.
    pub(super) fn element(&self, index: Word) -> Result<Self> {
        let Kind::Array { size, is_open, element } = &self.shape.kind else {
            return Err(mismatch());
        };
        Ok(Self {
            shape: element.clone(),
            buffers: self.buffers[usize::from(*is_open)..].to_vec(),
            instance: self.instance.times(stride(*size)).plus(&Offset::of(index)),
        })
    }
}

impl Translator<'_> {
    /// The caller must write all of it.
    pub(super) fn allocate(&mut self, shape: &Rc<Shape>) -> Object {
        let buffers =
            shape.leaves.iter().map(|it| self.d.buffer(it.ty, it.count, it.high)).collect();
        let place = Place { shape: shape.clone(), buffers, instance: Offset::default() };
        Object { id: self.aliases.create(), place: Rc::new(place) }
    }

    pub(super) fn clear(&mut self, place: &Place) {
        for (index, leaf) in place.shape.leaves.iter().enumerate() {
            self.d.push(Action::Clear { to: place.address(index), count: leaf.count });
        }
    }

    pub(super) fn length(&mut self, array: &Place) -> Result<Word> {
        match array.shape.kind {
            Kind::Array { is_open: true, .. } => Ok(self.d.load(array.address(0))),
            Kind::Array { size, .. } => Ok(Word::index(size)),
            _ => Err(mismatch()),
        }
    }

    /// The element or subarray at some indices, which are checked.
    pub(super) fn locate(&mut self, array: &Place, indices: &[Word]) -> Result<Place> {
        indices.iter().try_fold(array.clone(), |array, &index| {
            let length = self.length(&array)?;
            let is_inside = self.d.compare(IntPredicate::Ult, index, length);
            let details = &[index, length][..if length.known().is_some() { 1 } else { 2 }];
            self.check(is_inside, Cause::Index { size: length.known() }, details);
            let index = self.d.select_or(is_inside, index, 0);
            array.element(if length.high > 1 { index } else { Word::index(0) })
        })
    }

    pub(super) fn read(&mut self, place: &Place) -> Item {
        if place.shape.is_scalar() {
            return Item::Scalar(self.d.load(place.address(0)));
        }
        let object = self.allocate(&place.shape);
        self.copy_leaves(place, &object.place);
        object.into()
    }

    pub(super) fn write(&mut self, place: &Place, item: &Item) -> Result<()> {
        match *item {
            Item::Scalar(word)
                if place.shape.is_scalar() && place.shape.leaves[0].ty == word.ty =>
            {
                // A bound that did not hold could lead to a wild access.
                if word.high > place.shape.leaves[0].high {
                    return Err(mismatch());
                }
                self.d.store(place.address(0), word);
                Ok(())
            }
            _ => self
                .inspect(item, |this, from| this.copy(from, place).map(|()| Vec::new()))
                .map(drop),
        }
    }

    fn copy_leaves(&mut self, from: &Place, to: &Place) {
        for (index, leaf) in to.shape.leaves.iter().enumerate() {
            let (from, to) = (from.address(index), to.address(index));
            self.d.push(Action::Copy { from, to, count: leaf.count });
        }
    }

    /// The shapes may differ in the room of their arrays, and in which members they keep.
    fn copy(&mut self, from: &Place, to: &Place) -> Result<()> {
        match (&from.shape.kind, &to.shape.kind) {
            _ if from.shape == to.shape => self.copy_leaves(from, to),
            (Kind::Record(_), Kind::Record(members)) => {
                for part in members.iter().filter_map(|it| Some((it.name, to.member(it.name)?))) {
                    match from.member(part.0) {
                        Some(from) => self.copy(&from, &part.1)?,
                        None => self.clear(&part.1),
                    }
                }
            }
            (&Kind::Array { size: used, .. }, &Kind::Array { size: room, is_open, .. }) => {
                let length = self.length(from)?;
                if is_open {
                    self.set_length(to, length);
                } else {
                    let fits = self.d.compare_to(IntPredicate::Eq, length, room);
                    self.check(
                        fits,
                        Cause::Stated(format!("this needs an array of size {room}")),
                        &[],
                    );
                }
                self.each_index(used.min(room), |this, at| {
                    this.copy(&from.element(at)?, &to.element(at)?)
                })?;
            }
            _ => return Err(mismatch()),
        }
        Ok(())
    }

    /// Whether an open array can have this length. If not, the next translation gives it the room.
    pub(super) fn has_room(&mut self, array: &Place, length: u64) -> bool {
        let fits = length <= array.shape.leaves[0].high;
        if !fits {
            self.learned.open_size = self.learned.open_size.max(length);
        }
        fits
    }

    /// Sets the length of an open array.
    pub(super) fn set_length(&mut self, array: &Place, length: Word) {
        let room = array.shape.leaves[0].high;
        let length =
            if self.has_room(array, length.high) { length } else { self.at_most(length, room) };
        self.d.store(array.address(0), length);
    }

    /// `length`, if a check finds it no greater than `room`.
    pub(super) fn at_most(&mut self, length: Word, room: u64) -> Word {
        let fits = self.d.compare_to(IntPredicate::Ule, length, room);
        let message =
            format!("the size of this array is not from 0 to {room}, which it has room for");
        self.check(fits, Cause::Stated(message), &[]);
        self.d.select_or(fits, length, 0).at_most(room)
    }

    pub(super) fn each_index(
        &mut self,
        count: u64,
        mut visit: impl FnMut(&mut Self, Word) -> Result<()>,
    ) -> Result<()> {
        if count <= 1 {
            return visit(self, Word::index(0));
        }
        let counter = self.d.temp(weftc_core::Type::index(), 0, count - 1);
        self.d.open(Vec::new());
        visit(self, counter)?;
        let (bounds, body) = ([0, count, 1].map(Word::index), self.d.close());
        self.d.push(Action::For { counter, bounds, is_unsigned: false, body });
        Ok(())
    }
}
