//! The generator `random-chain`, which takes legal decisions at random, good or bad.

use weftc::{
    fabric_model::Fabric,
    ir::Result,
    passes::{
        Candidate, Context, Generator, Offspring, OptionDef, OptionKind, Outcome, State, Step,
        StepDef,
    },
};

/// The variable that makes the test program a driver.
pub(crate) const AS_DRIVER: &str = "WEFT_TEST_AS_DRIVER";
const LONGEST: usize = 4;

weftc::inventory::submit!(
    StepDef::generator("random-chain", "Takes a few random decisions", |options| {
        Box::new(RandomChain { seed: options.integer("seed").unwrap_or(0) })
    })
    .options(const { &[OptionDef::integer("seed", "Which chain")] })
);

struct RandomChain {
    seed: u64,
}

impl Generator for RandomChain {
    fn generate(&self, parent: &Candidate, _: &Context, out: &mut Offspring) -> Result<()> {
        // What `default` admits is sure to route on `large`, where the tests run it.
        let fabric = Fabric::built_in("default").expect("it is built in");
        let context = Context::new().with(fabric.clone());
        let mut random = fastrand::Rng::with_seed(self.seed);
        let mut candidate = parent.clone();
        for _ in 0..random.usize(2..=LONGEST) {
            match random_child(&candidate, &context, &mut random)? {
                Some(child) => candidate = child,
                None => break,
            }
        }
        out.emit(candidate);
        Ok(())
    }
}

/// The kind is drawn first, so that a rare one is as likely as one with many children.
fn random_child(
    parent: &Candidate,
    context: &Context,
    random: &mut fastrand::Rng,
) -> Result<Option<Candidate>> {
    let mut kinds = Vec::new();
    for generator in ["schedule", "memory"] {
        let only = StepDef::lookup(generator)?.options.iter().find(|option| option.name == "only");
        let Some(OptionKind::OneOf(own)) = only.map(|option| option.kind) else {
            panic!("`{generator}` does not list its kinds")
        };
        kinds.extend(own.iter().map(|kind| (generator, kind)));
    }
    random.shuffle(&mut kinds);
    let run = |name, options: &str, candidate: &Candidate| {
        let state = State::Candidates(Outcome::new(vec![candidate.clone()], Vec::new()));
        Ok(Step::parse(name, options)?.run(state, context)?.into_outcome().candidates)
    };
    let max = context.get::<weftc_special_math::Grant>().and_then(|grant| grant.max);
    let grant = max.map(|tier| format!("max-ulp={}", tier.ulps())).unwrap_or_default();
    for (generator, kind) in kinds {
        let children: Result<_> = run(generator, &format!("only={kind} drop-parent"), parent);
        let mut children = children?;
        random.shuffle(&mut children);
        for child in children {
            let keeps_bits = !child.decisions().any(|decision| decision.changes_rounding());
            if keeps_bits && !run("special-math", &grant, &child)?.is_empty() {
                return Ok(Some(child));
            }
        }
    }
    Ok(None)
}
