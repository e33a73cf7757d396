//! Whether a program could tell that a loop copies the aggregates that it carries.
//!
//! In LLZK they are aliases. An object and its copies form a group, and the copying shows only if
//! the group is written while two of its objects are in use.

use weftc_core::{Op, Set};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ObjectId(usize);

/// A point in program order.
type Time = usize;

#[derive(Default)]
pub(super) struct Aliases {
    now: Time,
    objects: Vec<History>,
    /// The loops round the current op, outermost first, with their starts.
    loops: Vec<(Op, Time)>,
    copies: Vec<Copied>,
}

struct History {
    born: Time,
    accessed: Time,
    written: Time,
    /// Another object of its group, or itself for one of them.
    joined: usize,
}

struct Copied {
    by: Op,
    source: usize,
    /// From when a write to the source would have to reach the copy.
    since: Time,
    /// Whether the source is known to stay in use beside the copy, or to have two copies.
    is_shared: bool,
    /// Whether the loop's iteration has made the source, or carries it.
    is_own: bool,
    carrier: usize,
}

impl Aliases {
    fn tick(&mut self) -> Time {
        self.now += 1;
        self.now
    }

    pub(super) fn create(&mut self) -> ObjectId {
        let (born, joined) = (self.tick(), self.objects.len());
        self.objects.push(History { born, accessed: 0, written: 0, joined });
        ObjectId(joined)
    }

    pub(super) fn access(&mut self, object: ObjectId) {
        self.objects[object.0].accessed = self.tick();
    }

    pub(super) fn write(&mut self, object: ObjectId) {
        self.objects[object.0].written = self.tick();
    }

    /// The loop's carriers must be made after this.
    pub(super) fn enter(&mut self, op: Op) {
        let start = self.tick();
        self.loops.push((op, start));
    }

    pub(super) fn leave(&mut self) {
        self.loops.pop();
    }

    /// Records the copies, of sources into carriers, with which the current loop starts or repeats.
    pub(super) fn copy(&mut self, pairs: &[(ObjectId, ObjectId)], is_repeated: bool) {
        let Some(&(by, start)) = self.loops.last() else { return };
        let now = self.tick();
        let repeating = &self.loops[..self.loops.len() - usize::from(!is_repeated)];
        for &(ObjectId(source), ObjectId(carrier)) in pairs {
            let born = self.objects[source].born;
            let again = repeating.iter().map(|it| it.1).find(|&start| start > born);
            let is_twice = pairs.iter().filter(|pair| pair.0.0 == source).count() > 1;
            let (since, is_shared) = (again.unwrap_or(now), is_twice || again.is_some());
            self.copies.push(Copied {
                by,
                source,
                since,
                is_shared,
                is_own: born > start,
                carrier,
            });
        }
    }

    /// The loops whose copies might show.
    pub(super) fn noticed_copies(mut self) -> Set<Op> {
        let copies = std::mem::take(&mut self.copies);
        for copy in &copies {
            let (source, carrier) = (self.group(copy.source), self.group(copy.carrier));
            self.objects[source].joined = carrier;
        }
        let mut written = Set::default();
        for copy in &copies {
            if self.objects[copy.carrier].written > 0
                || self.objects[copy.source].written > copy.since
            {
                written.insert(self.group(copy.carrier));
            }
        }
        let shows = |copy: &&Copied| {
            let is_used_later = !copy.is_own && self.objects[copy.source].accessed > copy.since;
            (copy.is_shared || is_used_later) && written.contains(&self.group(copy.carrier))
        };
        copies.iter().filter(shows).map(|copy| copy.by).collect()
    }

    fn group(&self, mut object: usize) -> usize {
        while self.objects[object].joined != object {
            object = self.objects[object].joined;
        }
        object
    }
}
