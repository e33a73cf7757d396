//! Tests of the mapper, the checker, the image and the cycle simulator together.

mod activity;
mod graphs;
mod random;
mod refusals;
mod timing;

use graphs::Bytes;
use weftc_cycle_sim::{Outcome, Simulator};
use weftc_dataflow::Netlist;
use weftc_fabric_model::{Fabric, Mapping};
use {weftc_arith as _, weftc_math as _};

fn built_in(name: &str) -> &'static Fabric {
    Fabric::built_in(name).unwrap()
}

fn compile(fabric: &Fabric, netlist: &Netlist) -> (Mapping, Vec<u8>) {
    let mapping = weftc_mapper::map(fabric, netlist).unwrap();
    weftc_checker::check(fabric, netlist, &mapping).unwrap();
    let image = weftc_image::encode(fabric, netlist, &mapping).unwrap();
    (mapping, image)
}

fn load(fabric: &Fabric, netlist: &Netlist) -> Simulator {
    Simulator::new(fabric, &compile(fabric, netlist).1).unwrap()
}

/// Launches, and compares results and memory with the token simulator's.
fn launch(simulator: &mut Simulator, netlist: &Netlist, arguments: &[u64]) -> Outcome {
    let mut expected_memory = Bytes::seeded();
    let mut memory = expected_memory.clone();
    let expected = weftc_token_sim::run(netlist, arguments, &mut expected_memory).unwrap();
    let outcome = simulator.launch(arguments, &mut memory, Some(10_000_000)).unwrap();
    assert_eq!(outcome.results, expected.results);
    assert!(memory == expected_memory, "the memories differ");
    outcome
}
