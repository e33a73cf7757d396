//! Cycle counts that follow from the timing model.

use fastrand::Rng;
use weftc_core::eval::Scalar;
use weftc_dataflow::{ActorKind, Netlist, Operand};

use crate::{
    built_in, compile,
    graphs::{ARRAY, Graph, TRUE, ZERO, horner},
    launch, load,
};

/// The cycles that 1000 more iterations take on `default`.
fn per_thousand(netlist: &Netlist) -> u64 {
    let mut simulator = load(built_in("default"), netlist);
    let [short, long] = [200, 1200].map(|trips| launch(&mut simulator, netlist, &[trips]).cycles);
    long - short
}

/// `out[i]` is the xor of one element from each of the other streams, each a type and an address.
fn streams(inputs: &[(Scalar, u64)], out: (Scalar, u64)) -> Netlist {
    let mut graph = Graph::default();
    let [i, phase] = graph.count(Operand::Argument(0));
    let loaded: Vec<_> =
        inputs.iter().map(|&(ty, base)| graph.load(ty, base, i, TRUE)[0]).collect();
    let mixed =
        loaded.into_iter().fold(i, |all, x| graph.op("arith.xori", Scalar::WORD, &[all, x]));
    let mixed = graph.cast("arith.trunci", [Scalar::WORD, out.0], &[mixed]);
    let stored = graph.store(out.0, out.1, [i, TRUE, mixed]);
    let done = graph.wait(phase, &[stored]);
    graph.finish(&[], done)
}

#[test]
fn a_launch_takes_the_sum_of_its_latencies() {
    let mut graph = Graph::default();
    let [loaded, _] = graph.load(Scalar::WORD, 0, Operand::Argument(0), TRUE);
    let product = graph.op("arith.muli", Scalar::WORD, &[loaded, loaded]);
    let sum = graph.op("arith.addi", Scalar::WORD, &[product, TRUE]);
    let netlist = graph.finish(&[sum], TRUE);
    let outcome = launch(&mut load(built_in("small"), &netlist), &netlist, &[3]);
    assert_eq!((outcome.cycles, outcome.firings), (2 + 2 + 1, 3));
}

#[test]
fn a_recurrence_has_no_register_on_it() {
    for (op, arity, latency) in [("arith.addf", 2, 3), ("math.fma", 3, 4)] {
        let mut graph = Graph::default();
        let [i, phase] = graph.count(Operand::Argument(0));
        let [x, _] = graph.load(Scalar::F64, 0, i, TRUE);
        let [sum, total] = graph.add(ActorKind::Carry, &[phase, ZERO, ZERO]);
        let next = graph.op(op, Scalar::F64, &[x, x, sum][3 - arity..]);
        graph.close(sum, next);
        let netlist = graph.finish(&[total], TRUE);
        assert_eq!(per_thousand(&netlist), 1000 * (latency + 1));
        let (mapping, _) = compile(built_in("default"), &netlist);
        assert_eq!(mapping.loops[0].cycles_per_iteration, latency + 1);
    }
}

#[test]
fn uneven_paths_are_balanced() {
    for degree in [1, 4, 8, 15] {
        assert_eq!(per_thousand(&horner(degree)), 1000, "degree {degree}");
    }
}

#[test]
fn unit_stride_streams_keep_pace_at_any_alignment() {
    let mut random = Rng::with_seed(7);
    for case in 0..60 {
        let (widths, spread) = (1 + case % 4, [1, 8, 128][case / 4 % 3]);
        let smallest = random.u8(..4);
        let count = random.u64(1..=15);
        let mut stream = |array: u64| {
            let bytes = 1 << ((smallest + random.u8(..widths as u8)) % 4);
            (Scalar::Int(8 * bytes), array * ARRAY + random.u64(..spread) * u64::from(bytes))
        };
        let inputs: Vec<_> = (0..count).map(&mut stream).collect();
        let out = if case % 5 == 0 { inputs[0] } else { stream(count) };
        let cycles = per_thousand(&streams(&inputs, out));
        assert!(cycles <= 1100, "{cycles} cycles for {inputs:?} to {out:?}");
    }
}

#[test]
fn a_late_store_finds_a_gap_among_streams_of_words() {
    let offsets = [8, 48, 56, 40, 8, 48, 8, 8, 32, 0, 32, 48];
    let inputs = offsets.map(|offset| (Scalar::WORD, offset));
    assert_eq!(per_thousand(&streams(&inputs, (Scalar::WORD, ARRAY + 24))), 1000);
}

#[test]
fn a_byte_stencil_keeps_pace() {
    let byte = Scalar::Int(8);
    assert!(per_thousand(&streams(&[(byte, 0), (byte, 1), (byte, 2)], (byte, ARRAY))) <= 1010);
}

#[test]
fn a_bank_serves_one_word_a_cycle() {
    let mut graph = Graph::default();
    let [i, phase] = graph.count(Operand::Argument(0));
    let row = graph.op("arith.shli", Scalar::WORD, &[i, Operand::Constant(4)]);
    let dones = [0, 1, 2].map(|array| graph.load(Scalar::WORD, array * ARRAY, row, TRUE)[1]);
    let done = graph.wait(phase, &dones);
    assert_eq!(per_thousand(&graph.finish(&[], done)), 3000);
}

#[test]
fn an_access_across_two_words_takes_two_grants() {
    let cycles = per_thousand(&streams(&[(Scalar::WORD, 3)], (Scalar::Int(8), ARRAY)));
    assert!((2000..2100).contains(&cycles), "{cycles}");
}

#[test]
fn a_divider_keeps_to_its_interval() {
    let mut graph = Graph::default();
    let [i, phase] = graph.count(Operand::Argument(0));
    let third = graph.op("arith.divui", Scalar::Int(32), &[i, Operand::Constant(3)]);
    let done = graph.wait(phase, &[third]);
    assert_eq!(per_thousand(&graph.finish(&[], done)), 4000);
}
