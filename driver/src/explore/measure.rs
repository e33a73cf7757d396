//! Runs the program once, and every mapped candidate on each of its launches.

use anyhow::Result;
use weftc_core::{Severity, eval::Memory};
use weftc_execution_shape::Shape;

use super::survey::{Explored, Measurement};
use crate::{
    frontend::Inputs,
    job::Job,
    run::{
        self, Call, Executor, Level, Totals,
        caller::{self, Caller, Output},
    },
    summary::{self, timed},
};

struct Contender<'a> {
    executor: Executor<'a>,
    /// `None` after a failure, as another rounding may lead to a trap or an endless loop.
    cycles: Option<u64>,
}

/// Gives each kernel's totals under the first candidate, which alone changes the program's memory.
/// Gives `None` if there is nothing to run.
pub(super) fn all(
    flags: &caller::Flags,
    inputs: &Inputs,
    job: &mut Job,
    explored: &mut [Explored],
) -> Result<Option<Vec<Totals>>> {
    if flags.entry.is_none() && !crate::host::has_main(&job.source) {
        return Ok(None);
    }
    let caller = Caller::new(flags, inputs, explored[0].target, job)?;
    let mut contenders = Vec::new();
    for build in explored.iter().flat_map(|it| &it.mapped).map(|mapped| &mapped.build) {
        let shape = build.shape().or(explored[0].target.shape).unwrap_or(Shape::Split);
        let executor =
            Executor::launching(Level::Fabric, build, &caller.functions, shape, flags.max_cycles)?;
        contenders.push((build.fabric, Contender { executor, cycles: Some(0) }));
    }

    let mut totals = vec![Totals::default(); job.kernels.len()];
    let ((_, leader), rivals) = contenders.split_first_mut().expect("one candidate is selected");
    let mut call = |call: Call, memory: &mut dyn Memory| {
        for (_, rival) in rivals.iter_mut().filter(|(_, rival)| rival.cycles.is_some()) {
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
        return Ok(Some(totals));
    }

    let measure = |(fabric, Contender { executor, cycles })| {
        Some(Measurement { cycles: cycles?, estimate: executor.estimated_cycles(fabric) })
    };
    let measurements: Vec<_> = contenders.into_iter().map(measure).collect();
    for (mapped, measurement) in explored.iter_mut().flat_map(|it| &mut it.mapped).zip(measurements)
    {
        mapped.measurement = measurement;
    }
    Ok(Some(totals))
}

impl Contender<'_> {
    fn count(&mut self, kernels: &[Totals]) {
        let more: u64 = kernels.iter().map(|kernel| kernel.cycles).sum();
        self.cycles = self.cycles.map(|cycles| cycles + more);
    }
}
