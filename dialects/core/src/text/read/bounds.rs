//! Keeping what is read within the [`limits`].

use super::Parser;
use crate::{Result, text::limits};

/// How deep something nests.
#[derive(Clone, Copy, Default)]
pub(super) struct Depth {
    /// Counting through the aliases of types.
    pub(super) levels: usize,
    /// Counting through all aliases.
    aliased: usize,
}

impl Parser<'_> {
    /// Reads something that may hold more of its kind, within the limit on nesting.
    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.descend()?;
        let result = read(self);
        self.ascend();
        result
    }

    pub(super) fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        self.reach(Depth::default())
    }

    pub(super) fn ascend(&mut self) {
        self.depth -= 1;
    }

    /// Notes that what comes next nests as deep as `own`, and has been given its first level.
    #[inline]
    pub(super) fn reach(&mut self, own: Depth) -> Result<()> {
        let [levels, aliased] =
            [own.levels, own.aliased].map(|it| self.depth + it.saturating_sub(1));
        self.deepest.levels = self.deepest.levels.max(levels);
        self.deepest.aliased = self.deepest.aliased.max(aliased);
        if levels > limits::NESTING {
            return Err(self.error(format!("this nests more than {} levels deep", limits::NESTING)));
        } else if aliased > limits::ALIASED_NESTING {
            let most = limits::ALIASED_NESTING;
            return Err(
                self.error(format!("with its aliases, this nests more than {most} levels deep"))
            );
        }
        Ok(())
    }

    /// Refuses what starts at `position` if `count` of its `things` are more than `most`.
    #[inline]
    pub(super) fn at_most(
        &self,
        position: usize,
        count: usize,
        most: usize,
        whole: &str,
        things: &str,
    ) -> Result<()> {
        limits::at_most(count, most, whole, things).map_err(|cause| self.error_at(position, cause))
    }
}
