//! Runs the program once, and every mapped candidate on each of its launches.

use anyhow::Result;
use weftc_core::{Map, Severity, eval::Memory};
use weftc_execution_shape::Shape;

use super::Explored;
use crate::{
    frontend::Inputs,
    job::Job,
    run::{
        self, Call, Executor, Level, Limit, Totals,
        caller::{self, Caller, Output},
    },
    summary::{self, timed},
    survey::{CandidateId, Measurement},
};

/// All is empty if there was nothing to run.
#[derive(Default)]
pub(super) struct Measured {
    /// Each kernel's, under the first candidate, which alone changes the program's memory.
    pub totals: Vec<Totals>,
    pub candidates: Map<CandidateId, Measurement>,
}

struct Contender<'a> {
    id: CandidateId,
    executor: Executor<'a>,
    /// `None` after a failure, as another rounding may lead to a trap or an endless loop.
    cycles: Option<u64>,
}

pub(super) fn all(
    flags: &caller::Flags,
    inputs: &Inputs,
    job: &mut Job,
    explored: &[Explored],
) -> Result<Measured> {
    if flags.entry.is_none() && !crate::host::has_main(&job.source) {
        return Ok(Measured::default());
    }
    let caller = Caller::new(flags, inputs, explored[0].target, job)?;
    let mut contenders = Vec::new();
    for (fabric, Explored { builds, .. }) in explored.iter().enumerate() {
        for (&index, build) in builds {
            let shape = build.shape().or(explored[0].target.shape).unwrap_or(Shape::Split);
            let executor = Executor::launching(
                Level::Fabric,
                build,
                &caller.functions,
                shape,
                Limit(flags.max_cycles),
            )?;
            contenders.push(Contender { id: (fabric, index), executor, cycles: Some(0) });
        }
    }

    let mut totals = vec![Totals::default(); job.kernels.len()];
    let (leader, rivals) = contenders.split_first_mut().expect("one candidate is selected");
    let mut call = |call: Call, memory: &mut dyn Memory| {
        for rival in rivals.iter_mut().filter(|rival| rival.cycles.is_some()) {
            match run::rehearse(&mut rival.executor, call, memory) {
                Ok(returned) => rival.count(&returned.totals),
                Err(error) if error.severity() == Severity::Error => rival.cycles = None,
                Err(bug) => return Err(bug),
            }
        }
        let returned = leader.executor.call(call, memory)?;
        leader.count(&returned.totals);
        totals.iter_mut().zip(&returned.totals).for_each(|(total, &more)| *total += more);
        Ok(returned)
    };
    let status = timed(&mut job.seconds.simulate, || caller.run(&mut call, Output::Discarded))?;
    if !status.success() {
        summary::say(&format!("the program ended with {status}; its launches until then count"));
    }
    if totals.iter().all(|kernel| kernel.launches == 0) {
        summary::say("the program launched no kernel, so nothing is measured");
        contenders.clear();
    }

    let measure = |Contender { id, executor, cycles }| {
        let estimate = executor.estimated_cycles(&explored[id.0].target.fabric);
        Some((id, Measurement { cycles: cycles?, estimate }))
    };
    Ok(Measured { totals, candidates: contenders.into_iter().filter_map(measure).collect() })
}

impl Contender<'_> {
    fn count(&mut self, kernels: &[Totals]) {
        let more: u64 = kernels.iter().map(|kernel| kernel.cycles).sum();
        self.cycles = self.cycles.map(|cycles| cycles + more);
    }
}
