//! The Schedule generator. `docs/schedule.md` describes its decisions.

mod choice;
mod closed_form;
mod counter;
mod demand;
mod interchange;
mod lanes;
mod parallelize;
mod replicate;
mod share;
mod subject;
mod tile;
mod unroll;

use weftc_analysis::{Dependences, loops_of};
use weftc_core::{Loc, Result, fail};
use weftc_fabric_model::Fabric;
use weftc_llvm::DataLayout;
use weftc_passes::{Candidate, Context, Generator, Offspring, OptionDef, Options, Site, StepDef};

use crate::{
    choice::Kind,
    counter::Counter,
    subject::{Subject, Survey},
};

const FACTORS: [u64; 7] = [2, 3, 4, 6, 8, 12, 16];
const MAX_FACTOR: u64 = 64;
const SCOPE_LIMIT: u64 = 16;

inventory::submit!(
    StepDef::generator("schedule", "Replicates and reorders a kernel's loops", |options| {
        Box::new(Schedule::new(options))
    })
    .searched()
    .options(
        const {
            &[
                OptionDef::one_of("only", "Make only this kind of decision", Kind::NAMES)
                    .repeated(),
                OptionDef::integer("loop", "Change only this loop, counted from 1").repeated(),
                OptionDef::integer("factor", "Try only this factor, from 2 to 64").repeated(),
                OptionDef::integer("scope-limit", "Consider this many loops of each kernel (16)"),
                OptionDef::flag("drop-parent", "Emit only the children"),
            ]
        }
    )
);

struct Schedule {
    kinds: Vec<Kind>,
    /// Empty for all.
    loops: Vec<u64>,
    factors: Vec<u64>,
    scope_limit: u64,
    drops_parent: bool,
}

impl Schedule {
    fn new(options: &Options) -> Self {
        let numbers = |key| options.texts(key).filter_map(|text| text.parse().ok()).collect();
        let is_wanted = |kind: &Kind| {
            options.text("only").is_none() || options.texts("only").any(|only| only == kind.name())
        };
        Self {
            kinds: Kind::ALL.into_iter().filter(is_wanted).collect(),
            loops: numbers("loop"),
            factors: options.text("factor").map_or(FACTORS.into(), |_| numbers("factor")),
            scope_limit: options.integer("scope-limit").unwrap_or(SCOPE_LIMIT),
            drops_parent: options.flag("drop-parent"),
        }
    }

    fn decide(&self, survey: &Survey, out: &mut Offspring) -> Result<()> {
        let ir = &survey.site.program().ir;
        for (number, op) in (1..=self.scope_limit).zip(loops_of(ir, *survey.site.region())) {
            let is_wanted = self.loops.is_empty() || self.loops.contains(&number);
            let Some(counter) = Counter::of(ir, op).filter(|_| is_wanted) else { continue };
            let subject = Subject::new(survey, number, counter);
            for &kind in &self.kinds {
                match kind {
                    Kind::Unroll | Kind::Jam | Kind::PartialSums => {
                        unroll::decide(&subject, kind, out)
                    }
                    Kind::Interchange => interchange::decide(&subject, out),
                    Kind::Parallelize => parallelize::decide(&subject, out),
                    Kind::Tile => tile::decide(&subject, out),
                }?;
            }
        }
        Ok(())
    }
}

impl Generator for Schedule {
    fn generate(&self, parent: &Candidate, context: &Context, out: &mut Offspring) -> Result<()> {
        if let Some(factor) = self.factors.iter().find(|&it| !(2..=MAX_FACTOR).contains(it)) {
            fail!(
                Loc::Unknown,
                "option `factor` of `schedule` must be from 2 to {MAX_FACTOR}, not {factor}"
            );
        }
        if !self.drops_parent {
            out.emit(parent.clone());
        }
        for site in &Site::all(parent, context) {
            let layout = DataLayout::of(site.program())?;
            let dependences = Dependences::of(&site.program().ir, *site.region(), &layout);
            let (fabric, factors) = (context.get::<Fabric>(), &self.factors[..]);
            self.decide(&Survey { parent, site, layout, dependences, fabric, factors }, out)?;
        }
        Ok(())
    }
}
