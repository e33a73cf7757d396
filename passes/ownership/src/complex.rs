//! The `complex` generator, which expands what Ownership has left for it in the kernels.

use std::fmt;

use weftc_complex_lowering::Range;
use weftc_core::{Name, Program, Result, Set};
use weftc_passes::{
    Candidate, Choice, Context, Generator, Item, Offspring, OptionDef, Options, Pipeline, StepDef,
};
use weftc_structured::SpatialRegion;

use crate::prepare::{self, Call, Surroundings};

const NAME: &str = "complex";

inventory::submit!(
    StepDef::generator(
        NAME,
        "Expands the kernels' complex library calls and ops, which Ownership otherwise refuses",
        |options| Box::new(ComplexArithmetic::from_options(options)),
    )
    .options(
        const {
            &[OptionDef::one_of(
                "range",
                "Keep library calls (the default), or expand them for all operands or moderate ones",
                &ComplexArithmetic::WORDS,
            )]
        }
    )
);

/// How kernels compute with complex numbers. Offer it through the `Context`, so that Ownership
/// admits what the generator will expand.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub struct ComplexArithmetic {
    /// `None` is `precise`, which keeps library calls.
    range: Option<Range>,
}

impl ComplexArithmetic {
    pub const WORDS: [&str; 3] = ["precise", "improved", "basic"];
    const RANGES: [Option<Range>; 3] = [None, Some(Range::Improved), Some(Range::Basic)];

    /// The one that is called by this of the [`Self::WORDS`].
    pub fn named(word: &str) -> Option<Self> {
        let index = Self::WORDS.iter().position(|&own| own == word)?;
        Some(Self { range: Self::RANGES[index] })
    }

    fn from_options(options: &Options) -> Self {
        options.text("range").and_then(Self::named).unwrap_or_default()
    }

    /// That of the pipeline's generator.
    pub fn of(pipeline: &Pipeline) -> Self {
        let step = pipeline.steps().iter().find(|step| step.def().name == NAME);
        step.map_or_else(Self::default, |step| Self::from_options(step.options()))
    }

    /// The generator as a step of a pipeline string, and a comma; or nothing if none is needed.
    pub fn step(self) -> String {
        self.range.map(|_| format!("{NAME}{{range={self}}},")).unwrap_or_default()
    }

    pub(crate) fn in_context(context: &Context) -> Self {
        context.get().copied().unwrap_or_default()
    }

    pub(crate) fn keeps_calls(self) -> bool {
        self.range.is_none()
    }

    /// Makes the functions `kernels` and their callees compute as the kernels will on the Fabric.
    pub fn apply_to_source(
        self,
        program: &mut Program,
        kernels: impl IntoIterator<Item = Name>,
    ) -> Result<()> {
        let around = Surroundings::of(program, self)?;
        let ir = &mut program.ir;
        let mut functions: Set<_> = kernels.into_iter().map(|it| around.symbols[&it]).collect();
        let mut next = 0;
        while let Some(&function) = functions.get_index(next) {
            let calls = function.descendants(ir).into_iter().filter_map(|op| Call::of(ir, op));
            functions.extend(calls.filter_map(|call| call.definition(ir, &around)));
            prepare::complex::expand(ir, &around, function, self.range)?;
            next += 1;
        }
        Ok(())
    }
}

impl fmt::Display for ComplexArithmetic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let index = Self::RANGES.iter().position(|&range| range == self.range);
        f.pad(Self::WORDS[index.expect("each range has a word")])
    }
}

/// The decision to expand one kernel.
struct Expand {
    kernel: Name,
    arithmetic: ComplexArithmetic,
}

impl fmt::Display for Expand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.arithmetic.fmt(f)
    }
}

impl Choice for Expand {
    fn entity(&self) -> Option<Name> {
        Some(self.kernel)
    }
}

impl Generator for ComplexArithmetic {
    fn generate(&self, parent: &Candidate, _: &Context, out: &mut Offspring) -> Result<()> {
        let mut candidate = parent.clone();
        // Each round expands one kernel.
        loop {
            let mut draft = candidate.edit(Item::contains::<SpatialRegion>);
            let around = Surroundings::of(&draft.program, *self)?;
            let ir = &draft.program.ir;
            let ops = draft.program.module.descendants(ir);
            let mut regions = ops.iter().filter_map(|op| op.cast::<SpatialRegion>(ir));
            let is_open = |region: &SpatialRegion| prepare::complex::is_open(ir, &around, **region);
            let Some(region) = regions.find(is_open).filter(|_| !self.keeps_calls()) else { break };
            let kernel = Name::new(region.name(ir).as_str().unwrap_or_default());
            let edit = || {
                let ir = &mut draft.program.ir;
                prepare::complex::expand(ir, &around, *region, self.range)?;
                prepare::finish(ir, &around, region).map(|()| draft)
            };
            match out.derive(&candidate, Expand { kernel, arithmetic: *self }, edit)? {
                Some(child) => candidate = child,
                None => return Ok(()),
            }
        }
        out.emit(candidate);
        Ok(())
    }
}
