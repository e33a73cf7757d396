//! What admission, the mapper, the checker, the decoder and the simulator refuse, and how they say so.

use weftc_core::{Diagnostic, eval::Scalar};
use weftc_cycle_sim::{Fault, Simulator};
use weftc_dataflow::{ActorKind, Netlist, Operand};
use weftc_fabric_model::{Grid, Mapping, Sink, TrackId, UnitId, admit};
use weftc_image::{ImageError, decode};

use crate::{
    built_in, compile,
    graphs::{Bytes, Graph, TRUE, horner},
    load,
};

fn fault_of(netlist: &Netlist, argument: u64) -> Diagnostic {
    let (mapping, image) = compile(built_in("small"), netlist);
    let mut simulator = Simulator::new(built_in("small"), &image).unwrap();
    simulator
        .launch(&[argument], &mut Bytes::seeded(), None)
        .unwrap_err()
        .diagnose(netlist, &mapping)
}

fn repeated(op: &str, ty: Scalar, arity: usize, times: usize) -> Netlist {
    let mut graph = Graph::default();
    let last = (0..times).fold(Operand::Argument(0), |x, _| graph.op(op, ty, &vec![x; arity]));
    graph.finish(&[last], TRUE)
}

#[test]
fn a_shortage_has_its_counts_and_every_actor_left_over() {
    let refusal =
        admit(built_in("small"), &repeated("arith.mulf", Scalar::F32, 2, 10)).unwrap_err();
    let expected = "test.c:9: error: the kernel needs 10 float multipliers, `small` has 8\n\
        test.c:10: note: no unit is left for `arith.mulf` on f32\n\
        help: try `--fabric default`";
    assert_eq!(refusal.to_string(), expected);

    let refusal =
        admit(built_in("small"), &repeated("arith.addi", Scalar::WORD, 2, 70)).unwrap_err();
    assert_eq!(refusal.message(), "the kernel needs 70 arithmetic units, `small` has 16");
    assert_eq!(refusal.help(), Some("try `--fabric large`"));
}

#[test]
fn an_op_without_a_unit_is_named() {
    let refusal = admit(built_in("small"), &repeated("math.fma", Scalar::F64, 3, 2)).unwrap_err();
    assert_eq!(refusal.message(), "`small` has no unit for `math.fma` on f64");
    assert_eq!((refusal.notes().len(), refusal.help()), (1, Some("try `--fabric default`")));

    let refusal =
        admit(built_in("large"), &repeated("sfu.fast.exp", Scalar::F64, 1, 1)).unwrap_err();
    assert!(refusal.help().unwrap().starts_with("no built-in Fabric has such a unit"));
}

#[test]
fn too_few_tracks_exhaust_the_budget() {
    let mut grid = Grid::sized(1, 12);
    (grid.word_tracks, grid.bit_tracks, grid.slots) = (1, 0, 1);
    let mut graph = Graph::default();
    let mut values = vec![Operand::Argument(0); 3];
    for index in 0..20 {
        values.push(graph.add(ActorKind::Sync { arity: 3 }, &values[index..])[0]);
    }
    let netlist = graph.finish(&[], values[22]);
    let refusal = weftc_mapper::map(&grid.build("thin").unwrap(), &netlist).unwrap_err();
    assert!(refusal.message().starts_with("the mapper ran out of budget on `thin`"), "{refusal}");
}

#[test]
fn the_checker_catches_each_kind_of_mistake() {
    type Mistake = fn(&mut Mapping);
    let (fabric, netlist) = (built_in("default"), horner(8));
    let (right, _) = compile(fabric, &netlist);
    let complaint = |spoil: Mistake| {
        let mut mapping = right.clone();
        spoil(&mut mapping);
        weftc_checker::check(fabric, &netlist, &mapping).unwrap_err().message().to_owned()
    };
    let cases: [(Mistake, &str); 9] = [
        (|m| m.units.truncate(3), "place each task"),
        (|m| m.units[0] = UnitId(1 << 20), "cannot run"),
        (|m| m.units[3] = m.units[2], "two tasks"),
        (|m| m.units.swap(2, 4), "not fed by its producer"),
        (|m| m.routes.push(m.routes[0].clone()), "two routes"),
        (|m| m.routes.truncate(5), "not fed by its producer"),
        (|m| m.routes[0].one_bit = true, "single bits"),
        (|m| m.routes[0].hops[0].to = Sink::Track(TrackId(1 << 20)), "does not have"),
        (|m| m.routes[0].hops.retain(|hop| hop.to.far_end().is_some()), "ends at no input"),
    ];
    for (spoil, expected) in cases {
        let message = complaint(spoil);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_token_may_not_cross_five_switches_in_a_cycle() {
    // The only two float tiles of a line of 16 are 8 apart.
    let mut grid = Grid::sized(1, 16);
    grid.float_tiles = 2;
    let (fabric, netlist) = (grid.build("line").unwrap(), horner(1));
    let (mut mapping, _) = compile(&fabric, &netlist);
    mapping
        .routes
        .iter_mut()
        .flat_map(|route| &mut route.hops)
        .for_each(|hop| hop.registered = false);
    let refusal = weftc_checker::check(&fabric, &netlist, &mapping).unwrap_err();
    assert!(refusal.message().contains("too many switches"));
    let image = weftc_image::encode(&fabric, &netlist, &mapping).unwrap();
    assert!(matches!(decode(&fabric, &image), Err(ImageError::Invalid(_))));
}

#[test]
fn a_damaged_or_foreign_image_is_refused() {
    let (fabric, (_, image)) = (built_in("small"), compile(built_in("small"), &horner(1)));
    assert_eq!(decode(built_in("default"), &image), Err(ImageError::Foreign("default".into())));
    for at in 0..image.len() {
        let mut flipped = image.clone();
        flipped[at] ^= 4;
        let refusal = decode(fabric, &flipped).unwrap_err();
        match at {
            0..8 => assert_eq!(refusal, ImageError::NotAnImage),
            8..12 => assert!(matches!(refusal, ImageError::Version(_))),
            _ => assert_eq!(refusal, ImageError::Damaged),
        }
        assert!(decode(fabric, &image[..at]).is_err());
    }
}

#[test]
fn a_trap_names_its_actor() {
    let fault = fault_of(&repeated("arith.divui", Scalar::WORD, 2, 1), 0).to_string();
    assert!(
        fault
            .starts_with("test.c:1: error: division by zero in cycle 0, at actor 0 (`arith.divui`")
    );

    let mut graph = Graph::default();
    let index = graph.op("arith.addi", Scalar::WORD, &[Operand::Argument(0), TRUE]);
    let done = graph.store(Scalar::Int(8), 0, [index, TRUE, TRUE]);
    let fault = fault_of(&graph.finish(&[], done), 0xffff_ffff).to_string();
    assert!(fault.starts_with("test.c:2: error: store to the wild address 0x100000000"), "{fault}");
}

#[test]
fn a_deadlock_names_the_actor_that_gave_too_few_tokens() {
    let mut graph = Graph::default();
    let [_, phase] = graph.count(Operand::Argument(0));
    let [too_few, _] = graph.count(TRUE);
    let done = graph.wait(phase, &[too_few]);
    let fault = fault_of(&graph.finish(&[], done), 5).to_string();
    assert!(fault.starts_with("test.c:2: error: deadlock"), "{fault}");
}

#[test]
fn a_launch_stops_at_its_cycle_limit() {
    let mut simulator = load(built_in("small"), &horner(1));
    let mut memory = Bytes::seeded();
    assert_eq!(simulator.launch(&[1000], &mut memory, Some(50)), Err(Fault::CycleLimit(50)));
    assert_eq!(
        simulator.launch(&[], &mut memory, None),
        Err(Fault::Arguments { expected: 1, given: 0 })
    );
}
