//! One launch, cycle by cycle.

use weftc_core::eval::{Memory, Trap};
use weftc_fabric_model::{Sink, UnitId};
use weftc_image::InputMode;

use crate::{
    Fault, Outcome,
    banks::Arbiters,
    element::{Relay, Unit},
    watch::Watcher,
    wiring::{Element, QueueId, Wiring},
};

#[derive(Clone)]
pub(crate) struct Machine {
    pub(crate) wiring: Wiring,
    /// In the order of their ids, which breaks ties at a bank.
    pub(crate) units: Vec<Unit>,
    pub(crate) relays: Vec<Relay>,
    /// The inputs that no route feeds.
    pub(crate) preloads: Vec<(QueueId, InputMode)>,
    pub(crate) arguments: usize,
    /// `done`, then the results.
    pub(crate) results: Vec<(UnitId, QueueId)>,
    pub(crate) arbiters: Arbiters,
    /// Each way out of a switch that is in use, with the element and output whose tokens take it.
    pub(crate) senders: Vec<(Sink, Element, u8)>,
    /// So far, and their cycles.
    pub(crate) launches: u64,
    pub(crate) cycles: u64,
}

impl Machine {
    pub(crate) fn launch(
        &mut self,
        arguments: &[u64],
        memory: &mut dyn Memory,
        cycle_limit: Option<u64>,
        watcher: Option<&mut Watcher>,
    ) -> Result<Outcome, Fault> {
        if arguments.len() != self.arguments {
            return Err(Fault::Arguments { expected: self.arguments, given: arguments.len() });
        }
        self.reset(arguments);
        let earlier_firings = self.firings();
        let ended = self.run(memory, cycle_limit.unwrap_or(u64::MAX), watcher);
        self.launches += 1;
        self.cycles += self.wiring.now;
        ended?;
        let results = self.results[1..].iter().filter_map(|result| self.wiring.peek(result.1));
        let firings = self.firings() - earlier_firings;
        Ok(Outcome { results: results.collect(), cycles: self.wiring.now, firings })
    }

    fn run(
        &mut self,
        memory: &mut dyn Memory,
        cycle_limit: u64,
        mut watcher: Option<&mut Watcher>,
    ) -> Result<(), Fault> {
        let mut stepping = vec![0; self.wiring.awake.len()];
        loop {
            let cycle = self.wiring.now;
            let missing = self.results.iter().find(|result| self.wiring.peek(result.1).is_none());
            if self.wiring.requesting.is_empty() {
                match missing {
                    None => return Ok(()),
                    Some(&(unit, input)) if self.wiring.awake.iter().all(|&word| word == 0) => {
                        return Err(Fault::Deadlock {
                            unit: self.culprit(input).unwrap_or(unit),
                            cycle,
                        });
                    }
                    Some(_) => {}
                }
            }
            if cycle == cycle_limit {
                return Err(Fault::CycleLimit(cycle));
            }
            std::mem::swap(&mut stepping, &mut self.wiring.awake);
            let trapped = |(unit, trap)| Fault::Trap { unit, trap, cycle };
            if let Some(watcher) = &mut watcher {
                watcher.before_elements(self);
            }
            self.step_elements(&mut stepping).map_err(trapped)?;
            if let Some(watcher) = &mut watcher {
                watcher.before_banks(self);
            }
            self.step_banks(memory).map_err(trapped)?;
            self.wiring.now += 1;
        }
    }

    fn firings(&self) -> u64 {
        self.units.iter().map(|unit| unit.firings).sum()
    }

    fn reset(&mut self, arguments: &[u64]) {
        // Results are consumers too, but never step: they share the element after the last.
        self.wiring.reset(self.units.len() + self.relays.len() + 1);
        for &(queue, mode) in &self.preloads {
            match mode {
                InputMode::Constant(bits) => self.wiring.preload(queue, bits),
                InputMode::Argument(k) => self.wiring.preload(queue, arguments[usize::from(k)]),
                InputMode::Tokens | InputMode::Held => {}
            }
        }
        self.units.iter_mut().for_each(Unit::reset);
        self.arbiters.clear();
    }

    /// Steps the elements in `stepping`, and leaves it empty.
    fn step_elements(&mut self, stepping: &mut [u64]) -> Result<(), (UnitId, Trap)> {
        let Self { wiring, units, relays, .. } = self;
        let unit_count = units.len();
        for (index, word) in stepping.iter_mut().enumerate() {
            let (mut waiting, mut restless) = (std::mem::take(word), 0);
            while waiting != 0 {
                let bit = waiting.trailing_zeros();
                waiting &= waiting - 1;
                let element = index * 64 + bit as usize;
                let again = match units.get_mut(element) {
                    Some(unit) => unit.step(wiring).map_err(|trap| (unit.id, trap))?,
                    None => {
                        relays.get(element - unit_count).is_some_and(|relay| relay.step(wiring))
                    }
                };
                restless |= u64::from(again) << bit;
            }
            wiring.awake[index] |= restless;
        }
        Ok(())
    }

    fn step_banks(&mut self, memory: &mut dyn Memory) -> Result<(), (UnitId, Trap)> {
        let Self { wiring, units, arbiters, .. } = self;
        let mut requesting = std::mem::take(&mut wiring.requesting);
        for &port in &requesting {
            arbiters.claim(port, &units[port as usize].requests, wiring.now);
        }
        let mut fault = None;
        requesting.retain(|&port| {
            let unit = &mut units[port as usize];
            if arbiters.grants(port, &mut unit.requests, wiring.now) {
                if let Err(trap) = unit.use_grant(wiring.now, memory) {
                    fault.get_or_insert((unit.id, trap));
                }
                wiring.wake(port);
            }
            unit.requests.len() != 0
        });
        wiring.requesting = requesting;
        fault.map_or(Ok(()), Err)
    }

    /// Follows empty inputs back from a result, to the unit that everything waits on.
    fn culprit(&self, mut empty: QueueId) -> Option<UnitId> {
        let mut seen = Vec::new();
        loop {
            let element = self.wiring.queues[empty as usize].producer as usize;
            let Some(unit) = self.units.get(element) else {
                empty = self.relays.get(element - self.units.len())?.input;
                continue;
            };
            let inputs = &unit.inputs[..unit.actor.input_count()];
            let next = inputs.iter().find(|&&input| self.wiring.peek(input).is_none());
            match next {
                Some(&input)
                    if !seen.contains(&element)
                        && unit.firing(unit.actor, &self.wiring).is_none() =>
                {
                    empty = input;
                }
                _ => return Some(unit.id),
            }
            seen.push(element);
        }
    }
}
