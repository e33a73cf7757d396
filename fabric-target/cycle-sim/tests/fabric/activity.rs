//! Counts that follow from the timing model.

use weftc_core::eval::Scalar;
use weftc_cycle_sim::{Activity, Cycle, Simulator, State, UnitActivity};
use weftc_dataflow::{ActorKind, Netlist, Operand};
use weftc_fabric_model::{Mapping, Sink, Source};

use crate::{
    built_in, compile,
    graphs::{ARRAY, Bytes, Graph, TRUE, ZERO, horner},
};

/// One watched launch on `default`, which must go just as one that is not watched.
fn watch(netlist: &Netlist, trips: u64) -> (Activity, Mapping) {
    let fabric = built_in("default");
    let (mapping, image) = compile(fabric, netlist);
    let mut simulator = Simulator::new(fabric, &image).unwrap();
    let expected = simulator.clone().launch(&[trips], &mut Bytes::seeded(), None).unwrap();
    let (mut cycles, mut firings) = (0, 0);
    let outcome = simulator.launch_watched(&[trips], &mut Bytes::seeded(), None, &mut |cycle| {
        cycles += 1;
        firings += cycle.units.iter().filter(|(_, state)| *state == State::Firing).count() as u64;
    });
    assert_eq!((cycles, firings), (expected.cycles, expected.firings));
    assert_eq!(outcome.unwrap(), expected);
    (simulator.activity(), mapping)
}

/// What 1000 more iterations add to a count.
fn per_thousand<const N: usize>(
    netlist: &Netlist,
    count: impl Fn(&Activity, &Mapping) -> [u64; N],
) -> [u64; N] {
    let [short, long] = [400, 1400].map(|trips| {
        let (activity, mapping) = watch(netlist, trips);
        count(&activity, &mapping)
    });
    std::array::from_fn(|index| long[index] - short[index])
}

fn stalls(unit: UnitActivity) -> u64 {
    unit.output_full + unit.memory + unit.busy
}

#[test]
fn a_balanced_loop_never_stalls_and_each_hop_sees_each_token() {
    let netlist = horner(4);
    let (activity, mapping) = watch(&netlist, 500);
    for (actor, &unit) in netlist.actors.iter().zip(&mapping.units) {
        let is_steered = matches!(actor.kind, ActorKind::Stream { .. } | ActorKind::Await);
        let own = activity.unit(unit);
        assert_eq!((own.firings, stalls(own)), (500 + u64::from(is_steered), 0), "{actor:?}");
    }
    let (brief, _) = watch(&netlist, 100);
    let (stream, last) = (mapping.units[0], mapping.units[netlist.actors.len() - 1]);
    for route in &mapping.routes {
        let tokens = match route.hops[0].from {
            from if from == Source::Output(stream, 1) => 501,
            from if from == Source::Output(last, 0) => 1,
            _ => 500,
        };
        for hop in &route.hops {
            // Tokens on a short path wait while the long one fills, and never again.
            let (flow, filling) = (activity.flow(hop.to), brief.flow(hop.to).blocked);
            assert_eq!((flow.tokens, flow.blocked), (tokens, filling), "{route:?}");
        }
    }
}

#[test]
fn a_recurrence_backs_up_what_feeds_it() {
    let mut graph = Graph::default();
    let [i, phase] = graph.count(Operand::Argument(0));
    let [sum, total] = graph.add(ActorKind::Carry, &[phase, ZERO, ZERO]);
    let next = graph.op("arith.addf", Scalar::F64, &[i, sum]);
    graph.close(sum, next);
    let counts = per_thousand(&graph.finish(&[total], TRUE), |activity, mapping| {
        let [stream, add] = [0, 2].map(|actor| activity.unit(mapping.units[actor]));
        let counter = activity.flow(Sink::Input(mapping.units[2], 0));
        [activity.cycles, stream.output_full, stalls(add), counter.tokens, counter.blocked]
    });
    assert_eq!(counts, [4000, 3000, 0, 1000, 3000]);
}

#[test]
fn a_divider_is_busy_between_its_firings() {
    let mut graph = Graph::default();
    let [i, phase] = graph.count(Operand::Argument(0));
    let third = graph.op("arith.divui", Scalar::Int(32), &[i, Operand::Constant(3)]);
    let done = graph.wait(phase, &[third]);
    let counts = per_thousand(&graph.finish(&[], done), |activity, mapping| {
        let divider = activity.unit(mapping.units[1]);
        [divider.firings, divider.busy, divider.output_full, divider.memory]
    });
    assert_eq!(counts, [1000, 3000, 0, 0]);
}

#[test]
fn three_ports_at_one_bank_have_one_grant_and_two_conflicts_a_cycle() {
    let mut graph = Graph::default();
    let [i, phase] = graph.count(Operand::Argument(0));
    let row = graph.op("arith.shli", Scalar::WORD, &[i, Operand::Constant(4)]);
    let dones = [0, 1, 2].map(|array| graph.load(Scalar::WORD, array * ARRAY + 40, row, TRUE)[1]);
    let done = graph.wait(phase, &dones);
    let netlist = graph.finish(&[], done);
    let (mapping, image) = compile(built_in("default"), &netlist);
    let mut simulator = Simulator::new(built_in("default"), &image).unwrap();
    let mut cycles = Vec::new();
    let mut note = |cycle: Cycle| {
        let waiting = cycle.units.iter().filter(|(_, state)| *state == State::Memory).count();
        cycles.push((cycle.banks[5].accesses, cycle.banks[5].conflicts, waiting));
    };
    simulator.launch_watched(&[400], &mut Bytes::seeded(), None, &mut note).unwrap();
    // At the start and the end, not all three are asking.
    let steady = &cycles[100..1100];
    assert!(steady.iter().all(|&(accesses, conflicts, _)| (accesses, conflicts) == (1, 2)));
    // Two ports wait for each that fires, but for what their queues gain or lose in that time.
    let queue = built_in("default").kind_of(mapping.units[2]).queue.unwrap() as usize;
    let waiting: usize = steady.iter().map(|&(.., waiting)| waiting).sum();
    assert!(waiting.abs_diff(2000) <= 3 * queue, "{waiting}");

    let activity = simulator.activity();
    let ports = [2, 3, 4].map(|actor| activity.unit(mapping.units[actor]));
    assert_eq!(ports.map(|port| port.grants), [400; 3]);
    assert_eq!(ports.iter().map(|port| port.conflicts).sum::<u64>(), activity.banks[5].conflicts);
    assert_eq!(activity.banks.iter().map(|bank| bank.accesses).sum::<u64>(), 1200);
}

#[test]
fn launches_add_up_and_a_failed_one_counts() {
    let (fabric, netlist) = (built_in("default"), horner(1));
    let (mapping, image) = compile(fabric, &netlist);
    let mut simulator = Simulator::new(fabric, &image).unwrap();
    let cycles = simulator.launch(&[20], &mut Bytes::seeded(), None).unwrap().cycles;
    simulator.launch(&[20], &mut Bytes::seeded(), Some(7)).unwrap_err();
    let activity = simulator.activity();
    assert_eq!((activity.launches, activity.cycles), (2, cycles + 7));
    assert_eq!(activity.unit(mapping.units[0]).firings, 21 + 7);
}
