//! Builds a machine from the resources that an image uses. Switches and bypassed tracks take no
//! time, so they leave no trace in it.

use weftc_core::Map;
use weftc_fabric_model::{
    BIT_DEPTH, Fabric, Function, REGISTER_DEPTH, Route, Sink, Source, UnitId,
};
use weftc_image::Configuration;

use crate::{
    banks::Arbiters,
    element::{Relay, Unit},
    machine::Machine,
    wiring::{Element, QueueId, Wiring},
};

pub(crate) fn machine(fabric: &Fabric, configuration: &Configuration) -> Machine {
    let mut settings: Vec<_> = configuration.units.iter().collect();
    settings.sort_by_key(|setting| setting.unit);
    let hops = configuration.routes.iter().flat_map(|route| &route.hops);
    let relays = hops.filter(|hop| hop.registered || matches!(hop.to, Sink::Fifo(_))).count();
    let actors = settings.iter().filter_map(|setting| match setting.function {
        Function::Actor(actor) => Some((setting, actor)),
        Function::Result(_) => None,
    });
    let nobody = (actors.clone().count() + relays) as Element;

    let units: Vec<_> = actors
        .zip(0..)
        .map(|((setting, actor), at)| Unit::new(fabric, setting, actor, at))
        .collect();
    let elements = units.iter().map(|unit| unit.id).zip(0..).collect();
    let machine = Machine {
        wiring: Wiring::default(),
        units,
        relays: Vec::new(),
        preloads: Vec::new(),
        arguments: configuration.arguments,
        results: Vec::new(),
        arbiters: Arbiters::new(fabric.banks()),
        senders: Vec::new(),
        launches: 0,
        cycles: 0,
    };
    let mut builder = Builder { fabric, machine, elements, nobody, inputs: Map::default() };
    configuration.routes.iter().for_each(|route| builder.add_route(route));

    let Builder { mut machine, elements, inputs, .. } = builder;
    let mut results = Vec::new();
    for setting in settings {
        for (port, &mode) in (0..).zip(&setting.inputs) {
            let queue = inputs.get(&(setting.unit, port)).copied().unwrap_or_else(|| {
                let queue = machine.wiring.add_queue(1, false, nobody, nobody);
                machine.preloads.push((queue, mode));
                queue
            });
            match setting.function {
                Function::Result(index) => results.push((index, (setting.unit, queue))),
                Function::Actor(_) => {
                    machine.units[elements[&setting.unit] as usize].inputs[usize::from(port)] =
                        queue;
                }
            }
        }
    }
    results.sort_unstable();
    machine.results = results.into_iter().map(|(_, result)| result).collect();
    machine
}

struct Builder<'a> {
    fabric: &'a Fabric,
    machine: Machine,
    /// The element of each unit that runs an actor.
    elements: Map<UnitId, Element>,
    /// The element that never steps.
    nobody: Element,
    inputs: Map<(UnitId, u8), QueueId>,
}

impl Builder<'_> {
    fn add_route(&mut self, route: &Route) {
        let Machine { wiring, units, relays, senders, .. } = &mut self.machine;
        let root @ Source::Output(unit, port) = route.hops[0].from else { return };
        let mut fan_out = Map::<Source, Vec<_>>::default();
        route.hops.iter().for_each(|hop| fan_out.entry(hop.from).or_default().push(hop));
        let depth = |words| if route.one_bit { BIT_DEPTH } else { words };

        // Each element that offers tokens feeds the FIFOs that it reaches within the cycle.
        let mut offering = vec![(self.elements[&unit], root)];
        while let Some((producer, source)) = offering.pop() {
            let first = wiring.queues.len() as QueueId;
            let mut reached = fan_out[&source].clone();
            while let Some(hop) = reached.pop() {
                senders.push((hop.to, producer, if source == root { port } else { 0 }));
                let (capacity, source) = match hop.to {
                    Sink::Input(unit, port) => {
                        let consumer = self.elements.get(&unit).copied().unwrap_or(self.nobody);
                        let capacity = depth(self.fabric.kind_of(unit).depth);
                        let queue = wiring.add_queue(capacity, route.one_bit, producer, consumer);
                        self.inputs.insert((unit, port), queue);
                        continue;
                    }
                    Sink::Track(track) if !hop.registered => {
                        reached.extend(&fan_out[&Source::Track(track)]);
                        continue;
                    }
                    Sink::Track(track) => (REGISTER_DEPTH, Source::Track(track)),
                    Sink::Fifo(fifo) => (depth(self.fabric.fifo(fifo).depth), Source::Fifo(fifo)),
                };
                let relay = (units.len() + relays.len()) as Element;
                let input = wiring.add_queue(capacity, route.one_bit, producer, relay);
                relays.push(Relay { input, targets: 0..0 });
                offering.push((relay, source));
            }
            let targets = first..wiring.queues.len() as QueueId;
            match (producer as usize).checked_sub(units.len()) {
                Some(relay) => relays[relay].targets = targets,
                None => units[producer as usize].targets[usize::from(port)] = targets,
            }
        }
    }
}
