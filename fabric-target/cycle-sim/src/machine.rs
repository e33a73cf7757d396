//! One launch, cycle by cycle.

use std::collections::VecDeque;

use weftc_core::eval::{Memory, Trap};
use weftc_dataflow::{ActorKind, ActorState, Firing, MAX_INPUTS, MAX_OUTPUTS};
use weftc_fabric_model::UnitId;
use weftc_image::InputMode;

use crate::{
    Fault, Outcome,
    banks::{Arbiters, Requests},
    wiring::{Element, QueueId, Targets, Wiring},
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
    /// The memory ports that have requests.
    pub(crate) requesting: Vec<Element>,
}

/// A FIFO, or a track's register.
#[derive(Clone)]
pub(crate) struct Relay {
    pub(crate) input: QueueId,
    pub(crate) targets: Targets,
}

/// A unit that runs an actor.
#[derive(Clone)]
pub(crate) struct Unit {
    pub(crate) id: UnitId,
    pub(crate) actor: ActorKind,
    pub(crate) once: bool,
    pub(crate) inputs: [QueueId; MAX_INPUTS],
    /// One bit for each input whose tokens a firing uses up.
    pub(crate) popped: u8,
    pub(crate) targets: [Targets; MAX_OUTPUTS],
    pub(crate) state: ActorState,
    /// `None` for a unit that fires straight into the switch, in any cycle.
    pub(crate) pipeline: Option<Box<Pipeline>>,
}

#[derive(Clone)]
pub(crate) struct Pipeline {
    /// The cycles from a firing, or from its grant, until its outputs are offered.
    pub(crate) delay: u64,
    pub(crate) interval: u64,
    /// The firings that may be under way at the start of a cycle in which it fires, plus one.
    pub(crate) capacity: usize,
    pub(crate) free_at: u64,
    /// Outputs, each with the cycle from which it is offered.
    pub(crate) results: VecDeque<(u64, [Option<u64>; MAX_OUTPUTS])>,
    /// Only a memory port has these.
    pub(crate) requests: Option<Requests>,
}

impl Machine {
    pub(crate) fn launch(
        &mut self,
        arguments: &[u64],
        memory: &mut dyn Memory,
        cycle_limit: u64,
    ) -> Result<Outcome, Fault> {
        if arguments.len() != self.arguments {
            return Err(Fault::Arguments { expected: self.arguments, given: arguments.len() });
        }
        self.reset(arguments);
        let mut stepping = vec![0; self.wiring.awake.len()];
        let mut firings = 0;
        loop {
            let cycle = self.wiring.now;
            let missing = self.results.iter().find(|result| self.wiring.peek(result.1).is_none());
            if self.requesting.is_empty() {
                match missing {
                    None => break,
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
            let stepped = self.step_elements(&mut stepping, &mut firings);
            stepped.and_then(|()| self.step_banks(memory)).map_err(|(unit, trap)| Fault::Trap {
                unit,
                trap,
                cycle,
            })?;
            self.wiring.now += 1;
        }
        let results = self.results[1..].iter().filter_map(|result| self.wiring.peek(result.1));
        Ok(Outcome { results: results.collect(), cycles: self.wiring.now, firings })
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
        for unit in &mut self.units {
            unit.state = ActorState::default();
            if let Some(pipeline) = &mut unit.pipeline {
                pipeline.free_at = 0;
                pipeline.results.clear();
                pipeline.requests.iter_mut().for_each(Requests::clear);
            }
        }
        self.requesting.clear();
        self.arbiters.clear();
    }

    /// Steps the elements in `stepping`, and leaves it empty.
    fn step_elements(
        &mut self,
        stepping: &mut [u64],
        firings: &mut u64,
    ) -> Result<(), (UnitId, Trap)> {
        let Self { wiring, units, relays, requesting, .. } = self;
        let unit_count = units.len();
        for (index, word) in stepping.iter_mut().enumerate() {
            let (mut waiting, mut restless) = (std::mem::take(word), 0);
            while waiting != 0 {
                let bit = waiting.trailing_zeros();
                waiting &= waiting - 1;
                let element = index * 64 + bit as usize;
                let again = match units.get_mut(element) {
                    Some(unit) => unit
                        .step(element as Element, wiring, requesting, firings)
                        .map_err(|trap| (unit.id, trap))?,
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
        let Self { wiring, units, requesting, arbiters, .. } = self;
        for &port in requesting.iter() {
            let pipeline = units[port as usize].pipeline.as_deref();
            pipeline.iter().flat_map(|own| &own.requests).for_each(|own| arbiters.claim(port, own));
        }
        let mut fault = None;
        requesting.retain(|&port| {
            let Unit { id, actor, pipeline: Some(pipeline), .. } = &mut units[port as usize] else {
                return false;
            };
            let Pipeline { requests: Some(requests), results, delay, .. } = &mut **pipeline else {
                return false;
            };
            if arbiters.grants(port, requests) {
                let is_load = matches!(actor, ActorKind::Load(_));
                let outputs = |bits| if is_load { [Some(bits), Some(1)] } else { [Some(1), None] };
                let complete = |bits| results.push_back((wiring.now + *delay, outputs(bits)));
                if let Err(trap) = requests.serve(memory, complete) {
                    fault.get_or_insert((*id, trap));
                }
                wiring.wake(port);
            }
            requests.len() != 0
        });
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
                Some(&input) if !seen.contains(&element) && unit.firing(&self.wiring).is_none() => {
                    empty = input;
                }
                _ => return Some(unit.id),
            }
            seen.push(element);
        }
    }
}

impl Relay {
    /// Gives whether to step it in the next cycle.
    #[inline(always)]
    fn step(&self, wiring: &mut Wiring) -> bool {
        match wiring.peek(self.input) {
            Some(token) if wiring.has_room(&self.targets) => {
                wiring.pop(self.input);
                wiring.send(&self.targets, token);
                true
            }
            _ => false,
        }
    }
}

impl Unit {
    #[inline(always)]
    fn firing(&self, wiring: &Wiring) -> Option<Result<Firing, Trap>> {
        let [a, b, c, d] = self.inputs;
        let inputs = [wiring.peek(a), wiring.peek(b), wiring.peek(c), wiring.peek(d)];
        self.actor.fire(self.state, self.once, &inputs)
    }

    /// Gives whether to step it in the next cycle.
    #[inline(always)]
    fn step(
        &mut self,
        element: Element,
        wiring: &mut Wiring,
        requesting: &mut Vec<Element>,
        firings: &mut u64,
    ) -> Result<bool, Trap> {
        let now = wiring.now;
        let mut busy = false;
        if let Some(pipeline) = &mut self.pipeline {
            let under_way =
                pipeline.results.len() + pipeline.requests.as_ref().map_or(0, Requests::len);
            if let Some(&(offered_at, outputs)) = pipeline.results.front() {
                busy = offered_at > now;
                if !busy && wiring.deliver(&self.targets, outputs) {
                    pipeline.results.pop_front();
                    busy = true;
                }
            }
            if now < pipeline.free_at || under_way >= pipeline.capacity {
                return Ok(busy || now < pipeline.free_at);
            }
        }
        let Some(firing) = self.firing(wiring).transpose()? else { return Ok(busy) };
        match &mut self.pipeline {
            Some(pipeline) if pipeline.delay != 0 => {
                let requests = pipeline.requests.as_mut();
                match requests.and_then(|own| own.push(firing.access).then(|| own.len())) {
                    Some(1) => requesting.push(element),
                    Some(_) => {}
                    None => pipeline.results.push_back((now + pipeline.delay, firing.outputs)),
                }
            }
            _ if !wiring.deliver(&self.targets, firing.outputs) => return Ok(false),
            _ => {}
        }
        if let Some(pipeline) = &mut self.pipeline {
            pipeline.free_at = now + pipeline.interval;
        }
        let mut popped = firing.consumed & self.popped;
        while popped != 0 {
            wiring.pop(self.inputs[popped.trailing_zeros() as usize % MAX_INPUTS]);
            popped &= popped - 1;
        }
        self.state = firing.state;
        *firings += 1;
        Ok(true)
    }
}
