//! Counts stalls, tokens and bank conflicts by looking at the machine between its steps. The steps
//! know nothing of it, so a launch that is not watched pays nothing, and one that is runs the same.

use weftc_dataflow::MAX_OUTPUTS;
use weftc_fabric_model::UnitId;

use crate::{Activity, BankActivity, Cycle, Flow, State, UnitActivity, machine::Machine};

/// What the watched launches have added up to.
#[derive(Clone)]
pub(crate) struct Tally {
    /// Only the stalls; the machine counts the rest.
    units: Vec<UnitActivity>,
    /// For each output of each element.
    flows: Vec<[Flow; MAX_OUTPUTS]>,
    banks: Vec<BankActivity>,
}

impl Tally {
    pub(crate) fn new(machine: &Machine) -> Self {
        Self {
            units: vec![UnitActivity::default(); machine.units.len()],
            flows: vec![Default::default(); machine.units.len() + machine.relays.len()],
            banks: vec![BankActivity::default(); machine.arbiters.banks()],
        }
    }

    pub(crate) fn activity(&self, machine: &Machine) -> Activity {
        let units = machine.units.iter().zip(&self.units).map(|(unit, &stalls)| {
            let (grants, conflicts) = (unit.requests.grants, unit.requests.refusals);
            (unit.id, UnitActivity { firings: unit.firings, grants, conflicts, ..stalls })
        });
        let flows = machine
            .senders
            .iter()
            .map(|&(sink, element, port)| (sink, self.flows[element as usize][usize::from(port)]));
        Activity {
            launches: machine.launches,
            cycles: machine.cycles,
            banks: self.banks.clone(),
            units: units.collect(),
            flows: flows.collect(),
        }
    }
}

/// Watches one launch.
pub(crate) struct Watcher<'a> {
    tally: &'a mut Tally,
    each_cycle: &'a mut dyn FnMut(Cycle),
    states: Vec<(UnitId, State)>,
    /// Those of each unit before this cycle.
    firings: Vec<u64>,
    banks: Vec<BankActivity>,
}

impl<'a> Watcher<'a> {
    pub(crate) fn new(
        machine: &Machine,
        tally: &'a mut Tally,
        each_cycle: &'a mut dyn FnMut(Cycle),
    ) -> Self {
        Self {
            states: machine.units.iter().map(|unit| (unit.id, State::Idle)).collect(),
            firings: machine.units.iter().map(|unit| unit.firings).collect(),
            banks: tally.banks.clone(),
            tally,
            each_cycle,
        }
    }

    /// Sees which tokens will pass, and what each unit will wait for unless it fires.
    #[inline(never)]
    pub(crate) fn before_elements(&mut self, machine: &Machine) {
        let Machine { wiring, units, relays, .. } = machine;
        let (of_units, of_relays) = self.tally.flows.split_at_mut(units.len());
        for ((unit, flows), (_, state)) in units.iter().zip(of_units).zip(&mut self.states) {
            let (offer, wait) = unit.outlook(wiring);
            let passes = wiring.fits(&unit.targets, offer);
            let offered = flows.iter_mut().zip(offer).filter(|(_, token)| token.is_some());
            offered.for_each(|(flow, _)| flow.count(passes));
            *state = if passes { wait } else { State::OutputFull };
        }
        for (relay, [flow, ..]) in relays.iter().zip(of_relays) {
            if wiring.peek(relay.input).is_some() {
                flow.count(wiring.has_room(&relay.targets));
            }
        }
    }

    /// Sees which units have fired, and what the ports ask of the banks.
    #[inline(never)]
    pub(crate) fn before_banks(&mut self, machine: &Machine) {
        for (index, unit) in machine.units.iter().enumerate() {
            let (state, stalls) = (&mut self.states[index].1, &mut self.tally.units[index]);
            if std::mem::replace(&mut self.firings[index], unit.firings) != unit.firings {
                *state = State::Firing;
            }
            match state {
                State::OutputFull => stalls.output_full += 1,
                State::Memory => stalls.memory += 1,
                State::Busy => stalls.busy += 1,
                State::Firing | State::Idle => {}
            }
        }
        self.banks.fill(BankActivity::default());
        for &port in &machine.wiring.requesting {
            let index = machine.arbiters.bank_of(&machine.units[port as usize].requests);
            let conflicts = self.banks[index].accesses;
            let request = BankActivity { accesses: 1 - conflicts, conflicts };
            self.banks[index] += request;
            self.tally.banks[index] += request;
        }
        (self.each_cycle)(Cycle { units: &self.states, banks: &self.banks });
    }
}

impl Flow {
    fn count(&mut self, passes: bool) {
        *if passes { &mut self.tokens } else { &mut self.blocked } += 1;
    }
}
