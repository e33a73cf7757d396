//! Numbers a plan's steps in program order, and lists the accesses of each buffer.

use std::{collections::BTreeSet, ops::RangeBounds};

use super::{Action, BufferId, Plan, Step};

pub(super) struct Survey<'a> {
    pub steps: Vec<Surveyed<'a>>,
    pub accesses: Vec<Accesses>,
}

pub(super) struct Surveyed<'a> {
    pub action: &'a Action,
    /// The step that holds this one, and in which of its blocks.
    pub block: Option<(usize, usize)>,
    /// The position of the last step inside this one, or else its own.
    pub last: usize,
}

/// The positions of the steps that touch one buffer.
#[derive(Default)]
pub(super) struct Accesses {
    pub all: BTreeSet<usize>,
    pub writes: BTreeSet<usize>,
}

impl Accesses {
    pub(super) fn any_in(&self, range: impl RangeBounds<usize>) -> bool {
        self.all.range(range).next().is_some()
    }

    pub(super) fn span(&self) -> Option<(usize, usize)> {
        self.all.first().copied().zip(self.all.last().copied())
    }
}

impl<'a> Survey<'a> {
    pub(super) fn of(plan: &'a Plan) -> Self {
        let accesses = plan.buffers.iter().map(|_| Accesses::default()).collect();
        let mut survey = Self { steps: Vec::new(), accesses };
        survey.visit(&plan.steps, None);
        survey
    }

    fn visit(&mut self, steps: &'a [Step], block: Option<(usize, usize)>) {
        for Step { action, .. } in steps {
            let position = self.steps.len();
            self.steps.push(Surveyed { action, block, last: position });
            for address in action.source().into_iter().chain(action.target()) {
                self.accesses[address.buffer.0].all.insert(position);
            }
            if let Some(to) = action.target() {
                self.accesses[to.buffer.0].writes.insert(position);
            }
            for (index, inner) in action.blocks().iter().enumerate() {
                self.visit(inner, Some((position, index)));
            }
            self.steps[position].last = self.steps.len() - 1;
        }
    }

    /// The step at `position`, and then those around it.
    pub(super) fn outwards(&self, position: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(position), |&it| Some(self.steps[it].block?.0))
    }

    /// The step that is or holds the one at `position`, in the block of `peer`.
    pub(super) fn beside(&self, peer: usize, position: usize) -> Option<usize> {
        self.outwards(position).find(|&it| self.steps[it].block == self.steps[peer].block)
    }

    pub(super) fn actions_on(&self, buffer: BufferId) -> impl Iterator<Item = &'a Action> {
        self.accesses[buffer.0].all.iter().map(|&position| self.steps[position].action)
    }

    /// Whether some access of `buffer` is at an offset that is known only at run time.
    pub(super) fn is_indexed(&self, buffer: BufferId) -> bool {
        let mut addresses =
            self.actions_on(buffer).flat_map(|it| it.source().into_iter().chain(it.target()));
        addresses.any(|address| address.buffer == buffer && !address.offset.terms.is_empty())
    }
}
