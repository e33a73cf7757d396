//! The computation between LLZK and MLIR: integer steps on flat buffers, in one function.
//!
//! Whatever flows out of a branch or round a loop does so through a buffer, and copies are still
//! whole. That keeps [`copies`] and [`dead`] simple, and [`emit`] makes SSA values of small buffers.

mod access;
mod copies;
mod dead;
mod draft;
mod emit;
mod promote;
mod survey;
mod word;

pub(crate) use draft::Draft;
pub(crate) use word::{Temp, Word};

use weftc_core::{Loc, Name, NamedAttr, OpDef, Program, Type};

pub(crate) struct Plan {
    pub buffers: Vec<Buffer>,
    pub steps: Vec<Step>,
    pub results: Vec<Word>,
}

impl Plan {
    /// The function `name`, whose parameters are the buffers that are [`Storage::Passed`].
    pub(crate) fn into_program(mut self, name: Name, loc: Loc) -> Program {
        dead::remove_unread(&mut self);
        dead::remove_overwritten_constants(&mut self);
        copies::use_sources(&mut self);
        copies::build_in_place(&mut self);
        dead::remove_unread(&mut self);
        emit::emit(&self, name, loc)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(crate) struct BufferId(pub usize);

pub(crate) struct Buffer {
    pub element: Type,
    pub size: u64,
    /// No element is larger.
    pub high: u64,
    pub storage: Storage,
}

#[derive(PartialEq, Eq)]
pub(crate) enum Storage {
    /// Each run of the code that owns it writes an element before reading it.
    Local,
    Table(Vec<u64>),
    Passed,
}

/// A sum of scaled `index` words and a constant.
#[derive(Clone, Default, PartialEq, Eq, Debug)]
pub(crate) struct Offset {
    pub terms: Vec<(Word, u64)>,
    pub constant: u64,
}

impl Offset {
    pub(crate) fn of(word: Word) -> Self {
        match word.known() {
            Some(constant) => Self { terms: Vec::new(), constant },
            None => Self { terms: vec![(word, 1)], constant: 0 },
        }
    }

    pub(crate) fn times(&self, factor: u64) -> Self {
        let terms = self.terms.iter().map(|&(word, scale)| (word, scale.wrapping_mul(factor)));
        Self { terms: terms.collect(), constant: self.constant.wrapping_mul(factor) }
    }

    pub(crate) fn plus(&self, more: &Self) -> Self {
        let terms = [&self.terms[..], &more.terms].concat();
        Self { terms, constant: self.constant.wrapping_add(more.constant) }
    }
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub(crate) struct Address {
    pub buffer: BufferId,
    pub offset: Offset,
}

impl From<BufferId> for Address {
    fn from(buffer: BufferId) -> Self {
        Self { buffer, offset: Offset::default() }
    }
}

pub(crate) struct Step {
    pub loc: Loc,
    pub action: Action,
}

pub(crate) enum Action {
    Compute {
        result: Word,
        def: &'static OpDef,
        attrs: Vec<NamedAttr>,
        operands: Vec<Word>,
    },
    Load {
        result: Word,
        from: Address,
    },
    Store {
        value: Word,
        to: Address,
    },
    /// The two ranges are the same or apart.
    Copy {
        from: Address,
        to: Address,
        count: u64,
    },
    /// Sets elements to zero.
    Clear {
        to: Address,
        count: u64,
    },
    If {
        condition: Word,
        arms: [Vec<Step>; 2],
    },
    For {
        counter: Word,
        bounds: [Word; 3],
        is_unsigned: bool,
        body: Vec<Step>,
    },
    /// `test` defines the condition. The body sees none of its words.
    While {
        condition: Word,
        test_and_body: [Vec<Step>; 2],
    },
}

impl Action {
    fn blocks(&self) -> &[Vec<Step>] {
        match self {
            Self::If { arms: blocks, .. } | Self::While { test_and_body: blocks, .. } => blocks,
            Self::For { body, .. } => std::slice::from_ref(body),
            _ => &[],
        }
    }

    fn blocks_mut(&mut self) -> &mut [Vec<Step>] {
        match self {
            Self::If { arms: blocks, .. } | Self::While { test_and_body: blocks, .. } => blocks,
            Self::For { body, .. } => std::slice::from_mut(body),
            _ => &mut [],
        }
    }

    fn source(&self) -> Option<&Address> {
        match self {
            Self::Load { from, .. } | Self::Copy { from, .. } => Some(from),
            _ => None,
        }
    }

    fn target(&self) -> Option<&Address> {
        match self {
            Self::Store { to, .. } | Self::Copy { to, .. } | Self::Clear { to, .. } => Some(to),
            _ => None,
        }
    }

    /// The elements that an access touches.
    fn count(&self) -> u64 {
        match *self {
            Self::Copy { count, .. } | Self::Clear { count, .. } => count,
            _ => 1,
        }
    }

    fn result(&self) -> Option<Temp> {
        match self {
            Self::Compute { result, .. } | Self::Load { result, .. } => result.temp(),
            Self::For { counter, .. } => counter.temp(),
            _ => None,
        }
    }
}

/// Visits the steps in program order, each with its position, and drops those that `keep` refuses.
fn retain(steps: &mut Vec<Step>, keep: &mut impl FnMut(usize, &mut Action) -> bool) {
    fn visit(
        steps: &mut Vec<Step>,
        next: &mut usize,
        keep: &mut impl FnMut(usize, &mut Action) -> bool,
    ) {
        steps.retain_mut(|Step { action, .. }| {
            let is_kept = keep(*next, action);
            *next += 1;
            action.blocks_mut().iter_mut().for_each(|block| visit(block, next, keep));
            is_kept
        });
    }
    visit(steps, &mut 0, keep);
}
