//! The `random-chain` generator, which takes legal decisions at random, good or bad.

use fastrand::Rng;
use weftc_core::{Map, Name, Result, Set};
use weftc_fabric_model::{BUILT_INS, Fabric};
use weftc_passes::{
    Candidate, Context, Decision, Focus, Generator, Offspring, OptionDef, Site, Step, StepDef,
};

use crate::{
    Evaluated, Evaluator,
    generator::{replay, searched_steps, target},
};

const NAME: &str = "random-chain";
const LENGTHS: std::ops::RangeInclusive<usize> = 2..=4;

inventory::submit!(
    StepDef::generator(
        NAME,
        "Takes a few of the search's decisions at random, to test them; none changes a bit",
        |options| {
            let fits = options.text("fits").and_then(Fabric::built_in);
            Box::new(RandomChain { seed: options.integer("seed").unwrap_or(0), fits })
        }
    )
    .options(
        const {
            &[
                OptionDef::integer("seed", "Which chain; 0 by default"),
                OptionDef::one_of(
                    "fits",
                    "Keep to what this Fabric admits, and not the target",
                    &BUILT_INS,
                ),
            ]
        }
    )
);

struct RandomChain {
    seed: u64,
    fits: Option<&'static Fabric>,
}

impl Generator for RandomChain {
    fn generate(&self, parent: &Candidate, context: &Context, out: &mut Offspring) -> Result<()> {
        let steps = searched_steps()?;
        if let Some(lineage) = out.replayed() {
            return replay(parent, lineage, &steps, context, out);
        }
        let fabric = self.fits.map_or_else(|| target(context, NAME), Ok)?;
        let evaluator = Evaluator::standalone(fabric, context);
        // The gate says why a parent is refused.
        let Ok(mut last) = evaluator.admit(parent, None)? else {
            out.emit(parent.clone());
            return Ok(());
        };
        let kernels: Set<Name> = Site::all(parent, context).iter().map(Site::kernel).collect();
        for kernel in kernels {
            // A kernel's chain does not depend on the other kernels.
            let mut random = Rng::with_seed(self.seed);
            let context = context.clone().with(fabric.clone()).with(Focus(kernel));
            for _ in 0..random.usize(LENGTHS) {
                match random_child(&last, &steps, &evaluator, &context, &mut random)? {
                    Some(child) => last = child,
                    None => break,
                }
            }
        }
        out.emit(last.candidate);
        Ok(())
    }
}

/// The kind is drawn first, so that a rare one is as likely as one with many children.
fn random_child(
    parent: &Evaluated,
    steps: &[Step],
    evaluator: &Evaluator,
    context: &Context,
    random: &mut Rng,
) -> Result<Option<Evaluated>> {
    let mut kinds = Map::<String, Vec<(&Step, Decision)>>::default();
    for step in steps {
        step.children(&parent.candidate, context, |decision| {
            if !decision.changes_rounding() {
                let mut kind = decision.to_string();
                kind.truncate(kind.find('(').unwrap_or(kind.len()));
                kinds.entry(kind).or_default().push((step, decision.clone()));
            }
            false
        })?;
    }
    let mut kinds: Vec<_> = kinds.into_values().collect();
    random.shuffle(&mut kinds);
    kinds.iter_mut().for_each(|offers| random.shuffle(offers));
    for (step, decision) in kinds.into_iter().flatten() {
        for child in step.children(&parent.candidate, context, |own| *own == decision)?.candidates {
            if let Ok(admitted) = evaluator.admit(&child, Some(parent))? {
                return Ok(Some(admitted));
            }
        }
    }
    Ok(None)
}
