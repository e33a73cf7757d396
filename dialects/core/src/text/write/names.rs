//! The names of values and blocks, numbered as `mlir-opt` numbers them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Printer;
use crate::{Block, Ir, Name, Op, Region, Traits, Value, text::value_table};

#[derive(Clone, Copy)]
pub(super) enum ValueName {
    /// `%3`.
    Number(u32),
    /// `%3#1`, one of several results.
    Member(u32, u32),
    /// `%arg3`.
    Argument(u32),
    Word(Name),
}

/// A region goes on from where the region around it ended, so siblings reuse names.
#[derive(Clone, Copy, Default)]
pub(super) struct Counters {
    value: u32,
    argument: u32,
    conflict: u32,
}

/// The names in the regions that are being printed.
#[derive(Default)]
pub(super) struct Names {
    pub(super) values: FxHashMap<Value, ValueName>,
    pub(super) blocks: FxHashMap<Block, u32>,
    words: FxHashSet<Name>,
    /// Functions that are named only when they are printed, which keeps these tables small.
    postponed: FxHashMap<Op, Counters>,
}

impl Names {
    /// Names all that `root` defines. In the generic form, no name is reused or is a word.
    pub(super) fn new(ir: &Ir, root: Op, is_generic: bool) -> Self {
        Self::starting_at(ir, root, Counters::default(), is_generic)
    }

    /// The names inside `op`, if they are not among these.
    pub(super) fn postponed(&self, ir: &Ir, op: Op) -> Option<Self> {
        let &counters = self.postponed.get(&op)?;
        Some(Self::starting_at(ir, op, counters, false))
    }

    fn starting_at(ir: &Ir, root: Op, mut counters: Counters, is_generic: bool) -> Self {
        enum Step {
            Name(Region, Counters),
            Forget(Vec<Name>),
        }
        let mut names = Self { values: value_table(), ..Self::default() };
        names.name_results(ir, root, &mut counters, is_generic, &mut Vec::new());
        let mut steps: Vec<_> =
            root.regions(ir).into_iter().map(|region| Step::Name(region, counters)).collect();
        while let Some(step) = steps.pop() {
            match step {
                Step::Forget(words) => words.iter().for_each(|word| _ = names.words.remove(word)),
                Step::Name(region, inherited) => {
                    if !is_generic {
                        counters = inherited;
                    }
                    let (words, nested) = names.name_region(ir, region, &mut counters, is_generic);
                    steps.push(Step::Forget(words));
                    for region in nested {
                        let op = region.parent_op(ir);
                        let stands_alone = op.def(ir).has(Traits::CALLABLE | Traits::ISOLATED)
                            && op.operand_count(ir) + op.result_count(ir) == 0;
                        if stands_alone && !is_generic && names.words.is_empty() {
                            names.postponed.insert(op, counters);
                        } else {
                            steps.push(Step::Name(region, counters));
                        }
                    }
                }
            }
        }
        names
    }

    /// Gives the words that it took, and the regions directly inside.
    fn name_region(
        &mut self,
        ir: &Ir,
        region: Region,
        counters: &mut Counters,
        is_generic: bool,
    ) -> (Vec<Name>, Vec<Region>) {
        region.prefetch(ir);
        let (mut words, mut nested) = (Vec::new(), Vec::new());
        for (index, block) in region.blocks(ir).enumerate() {
            self.blocks.insert(block, index as u32);
            for argument in block.arguments(ir) {
                let name = match index {
                    0 => ValueName::Argument(next(&mut counters.argument)),
                    _ => ValueName::Number(next(&mut counters.value)),
                };
                self.values.insert(argument, name);
            }
            for op in block.ops(ir) {
                self.name_results(ir, op, counters, is_generic, &mut words);
                nested.extend((0..op.region_count(ir)).map(|index| op.region(ir, index)));
            }
        }
        (words, nested)
    }

    fn name_results(
        &mut self,
        ir: &Ir,
        op: Op,
        counters: &mut Counters,
        is_generic: bool,
        words: &mut Vec<Name>,
    ) {
        let count = op.result_count(ir);
        if count == 0 {
            return;
        }
        let results = (0..count).map(|index| op.result(ir, index));
        let namer = op.def(ir).result_name.filter(|_| !is_generic);
        let stems: Option<Vec<_>> =
            namer.and_then(|namer| (0..count).map(|index| namer(op, ir, index)).collect());
        if let Some(stems) = stems {
            for (result, stem) in results.zip(stems) {
                let mut word = Name::new(&stem);
                while !self.words.insert(word) {
                    word = Name::new(&format!("{stem}_{}", next(&mut counters.conflict)));
                }
                words.push(word);
                self.values.insert(result, ValueName::Word(word));
            }
        } else if count == 1 {
            self.values.insert(op.result(ir, 0), ValueName::Number(next(&mut counters.value)));
        } else {
            let number = next(&mut counters.value);
            self.values.extend(results.zip((0..).map(|index| ValueName::Member(number, index))));
        }
    }
}

fn next(counter: &mut u32) -> u32 {
    std::mem::replace(counter, *counter + 1)
}

impl Printer {
    pub(super) fn value_name(&mut self, name: Option<ValueName>) -> &mut Self {
        match name {
            Some(ValueName::Number(number)) => self.str("%").number(number),
            Some(ValueName::Member(number, index)) => {
                self.str("%").number(number).str("#").number(index)
            }
            Some(ValueName::Argument(number)) => self.str("%arg").number(number),
            Some(ValueName::Word(word)) => self.str("%").str(&word),
            None => self.str("<<outside value>>"),
        }
    }
}
