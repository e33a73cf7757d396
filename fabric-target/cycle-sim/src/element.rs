//! What a unit or a FIFO does in one cycle. Each `step` gives whether to step it in the next.

use std::collections::VecDeque;

use weftc_core::eval::{Memory, Trap};
use weftc_dataflow::{ActorKind, ActorState, Firing, MAX_INPUTS, MAX_OUTPUTS};
use weftc_fabric_model::{Fabric, UnitId};
use weftc_image::{InputMode, UnitSetting};

use crate::{
    State,
    banks::Requests,
    wiring::{Element, QueueId, Targets, UNUSED, Wiring},
};

/// A FIFO, or a track's register.
#[derive(Clone)]
pub(crate) struct Relay {
    pub(crate) input: QueueId,
    pub(crate) targets: Targets,
}

impl Relay {
    #[inline(always)]
    pub(crate) fn step(&self, wiring: &mut Wiring) -> bool {
        match wiring.peek(self.input) {
            Some(token) if wiring.has_room(&self.targets) => {
                wiring.send(&self.targets, token);
                wiring.pop(self.input)
            }
            _ => false,
        }
    }
}

/// A unit that runs an actor.
#[derive(Clone)]
pub(crate) struct Unit {
    pub(crate) id: UnitId,
    element: Element,
    pub(crate) actor: ActorKind,
    pub(crate) inputs: [QueueId; MAX_INPUTS],
    pub(crate) targets: [Targets; MAX_OUTPUTS],
    /// One bit for each input whose tokens a firing uses up.
    popped: u8,
    once: bool,
    step: Step,
    state: ActorState,
    /// Over all launches.
    pub(crate) firings: u64,

    /// The cycles from a firing, or from its grant, until its outputs are offered.
    delay: u64,
    interval: u64,
    /// It fires only while fewer firings than this are under way.
    capacity: usize,
    free_at: u64,
    /// Outputs, each with the cycle from which it is offered.
    results: VecDeque<(u64, [Option<u64>; MAX_OUTPUTS])>,
    pub(crate) requests: Requests,
}

type Step = fn(&mut Unit, &mut Wiring) -> Result<bool, Trap>;

/// The step of a unit, compiled for its actor alone so that the other firing rules fold away.
fn step_for<const DIRECT: bool>(actor: ActorKind) -> Step {
    // Each entry serves both as a pattern and as the expression that rebuilds its actor.
    macro_rules! specialized {
        ($([$($kind:tt)+])*) => {
            match actor {
                $(#[allow(unused_variables)] ActorKind::$($kind)+ => |unit, wiring| match unit.actor {
                    ActorKind::$($kind)+ => unit.step_as::<DIRECT>(ActorKind::$($kind)+, wiring),
                    _ => unreachable!("a unit keeps its actor"),
                },)*
                _ => |unit, wiring| unit.step_as::<DIRECT>(unit.actor, wiring),
            }
        };
    }
    specialized! {
        [Compute { computation, arity: 1 }]
        [Compute { computation, arity: 2 }]
        [Compute { computation, arity: 3 }]
        [Stream { counter, signed }]
        [Carry]
        [Accumulate { sum }]
        [Repeat]
        [Await]
        [Load(addressing)]
        [Store(addressing)]
    }
}

impl Unit {
    /// A unit that is not yet wired.
    pub(crate) fn new(
        fabric: &Fabric,
        setting: &UnitSetting,
        actor: ActorKind,
        element: Element,
    ) -> Self {
        let modes = setting.inputs.iter().enumerate();
        let popped: u8 =
            modes.map(|(port, &mode)| u8::from(mode == InputMode::Tokens) << port).sum();
        let (delay, interval) = (setting.timing.latency - 1, setting.timing.interval);
        let queue =
            fabric.kind_of(setting.unit).queue.filter(|_| setting.function.accesses_memory());
        Self {
            id: setting.unit,
            element,
            actor,
            inputs: [UNUSED; MAX_INPUTS],
            targets: Default::default(),
            popped,
            once: actor.runs_once(!popped),
            step: if delay == 0 && interval == 1 {
                step_for::<true>(actor)
            } else {
                step_for::<false>(actor)
            },
            state: ActorState::default(),
            firings: 0,
            delay: delay.into(),
            interval: interval.into(),
            capacity: queue.unwrap_or(delay / interval + 1) as usize,
            free_at: 0,
            results: VecDeque::new(),
            requests: Requests::default(),
        }
    }

    pub(crate) fn reset(&mut self) {
        (self.state, self.free_at) = (ActorState::default(), 0);
        self.results.clear();
        self.requests.clear();
    }

    #[inline(always)]
    pub(crate) fn firing(&self, actor: ActorKind, wiring: &Wiring) -> Option<Result<Firing, Trap>> {
        let [a, b, c, d] = self.inputs;
        let inputs = [wiring.peek(a), wiring.peek(b), wiring.peek(c), wiring.peek(d)];
        actor.fire(self.state, self.once, &inputs)
    }

    /// The tokens that it offers in this cycle, and its state if they can leave and it does not fire.
    pub(crate) fn outlook(&self, wiring: &Wiring) -> ([Option<u64>; MAX_OUTPUTS], State) {
        let firing = self.firing(self.actor, wiring).and_then(Result::ok);
        let is_free = wiring.now >= self.free_at;
        let offer = match self.delay {
            0 => firing.filter(|_| is_free).map(|firing| firing.outputs),
            _ => self.results.front().filter(|due| due.0 <= wiring.now).map(|due| due.1),
        };
        let state = match firing {
            _ if self.requests.len() != 0 => State::Memory,
            None => State::Idle,
            Some(_) if !is_free => State::Busy,
            // Only a port's queue can be too short for its latency. Any other backlog is of results.
            Some(_) if self.capacity as u64 <= self.delay / self.interval => State::Memory,
            Some(_) => State::OutputFull,
        };
        (offer.unwrap_or_default(), state)
    }

    #[inline(always)]
    pub(crate) fn step(&mut self, wiring: &mut Wiring) -> Result<bool, Trap> {
        (self.step)(self, wiring)
    }

    /// A `DIRECT` unit fires straight into the switch, in any cycle.
    #[inline(always)]
    fn step_as<const DIRECT: bool>(
        &mut self,
        actor: ActorKind,
        wiring: &mut Wiring,
    ) -> Result<bool, Trap> {
        let now = wiring.now;
        let mut busy = false;
        if !DIRECT {
            let full = self.results.len() + self.requests.len() >= self.capacity;
            if let Some(&(offered_at, outputs)) = self.results.front() {
                busy = offered_at > now;
                if !busy && wiring.deliver(&self.targets, outputs) {
                    self.results.pop_front();
                    busy = full || !self.results.is_empty();
                }
            }
            if full || now < self.free_at {
                return Ok(busy || now < self.free_at);
            }
        }
        let Some(firing) = self.firing(actor, wiring).transpose()? else { return Ok(busy) };
        if matches!(actor, ActorKind::Load(_) | ActorKind::Store(_))
            && self.requests.push(firing.access)
        {
            if self.requests.len() == 1 {
                wiring.requesting.push(self.element);
            }
        } else if !DIRECT && self.delay != 0 {
            self.results.push_back((now + self.delay, firing.outputs));
            busy = true;
        } else if !wiring.deliver(&self.targets, firing.outputs) {
            return Ok(false);
        }
        let mut stocked = true;
        for port in 0..MAX_INPUTS {
            if (firing.consumed & self.popped) >> port & 1 != 0 {
                stocked &= wiring.pop(self.inputs[port]);
            }
        }
        (self.state, self.free_at) = (firing.state, now + self.interval);
        self.firings += 1;
        // These need every input again, so an empty one will wake them in time.
        let strict =
            matches!(actor, ActorKind::Compute { .. } | ActorKind::Load(_) | ActorKind::Store(_));
        Ok(busy || stocked || !strict)
    }

    #[inline]
    pub(crate) fn use_grant(&mut self, now: u64, memory: &mut dyn Memory) -> Result<(), Trap> {
        let is_load = matches!(self.actor, ActorKind::Load(_));
        let outputs = |bits| if is_load { [Some(bits), Some(1)] } else { [Some(1), None] };
        self.requests
            .serve(now, memory, |bits| self.results.push_back((now + self.delay, outputs(bits))))
    }
}
