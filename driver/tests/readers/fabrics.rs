//! Fabric files and configuration images.

use weftc_core::{Result, eval::Memory, print};
use weftc_cycle_sim::Simulator;
use weftc_dataflow::{Graph, Netlist};
use weftc_fabric_model::Fabric;
use weftc_interpret::Arena;

use crate::{
    campaign::{self, unless_refused},
    programs::read_mlir,
    seeds::stored,
};

fn read_fabric(text: &[u8]) -> Result<Fabric> {
    Fabric::from_program(&read_mlir(text)?)
}

fn stored_netlist() -> Netlist {
    let kernel = read_mlir(&stored("dataflow.mlir")).unwrap();
    Netlist::of(&kernel.ir, kernel.symbols()[0].cast::<Graph>(&kernel.ir).unwrap()).unwrap()
}

/// Launches the stored kernel, which gives the sum of eight words and stores each one doubled.
fn launch(simulator: &mut Simulator, max_cycles: u64) -> Option<[u64; 2]> {
    let mut memory = Arena::new();
    let words = memory.add(&(1..=8).flat_map(u64::to_le_bytes).collect::<Vec<_>>()).unwrap();
    let outcome = simulator.launch(&[words], &mut memory, Some(max_cycles)).ok()?;
    Some([*outcome.results.first()?, memory.load(words + 56, 8).unwrap()])
}

const EXPECTED: Option<[u64; 2]> = Some([36, 16]);

#[test]
fn an_image_of_version_1_still_runs() {
    let fabric = read_fabric(&stored("fabric.mlir")).unwrap();
    assert_eq!(
        launch(&mut Simulator::new(&fabric, &stored("config.bin")).unwrap(), 1000),
        EXPECTED
    );
}

#[test]
fn fabric_files() {
    let netlist = stored_netlist();
    let generic = weftc_core::PrintOptions { generic: true, debug_info: false };
    let text_of = |fabric: &Fabric| {
        let program = fabric.to_program();
        print(&program.ir, *program.module, &generic).into_bytes()
    };
    let seeds = [stored("fabric.mlir"), text_of(&read_fabric(&stored("fabric.mlir")).unwrap())];
    campaign::run("fabric", 150, &seeds, |text| {
        let Some(fabric) = unless_refused(read_fabric(text)) else { return false };
        assert!(
            read_fabric(&text_of(&fabric)).unwrap() == fabric,
            "it reads back as another Fabric"
        );
        unless_refused(weftc_rtl::emit(&fabric));
        if let Some(mapping) = unless_refused(weftc_mapper::map(&fabric, &netlist)) {
            let image = weftc_image::encode(&fabric, &netlist, &mapping).unwrap();
            assert_eq!(launch(&mut Simulator::new(&fabric, &image).unwrap(), 1_000_000), EXPECTED);
        }
        true
    });
}

/// A checksum would stop every mutant, so each gets a right one.
#[test]
fn images() {
    let (square, netlist) = (read_fabric(&stored("fabric.mlir")).unwrap(), stored_netlist());
    // `default` has every kind of unit, so a changed word can ask for any op.
    for fabric in [&square, Fabric::built_in("default").unwrap()] {
        let mapping = weftc_mapper::map(fabric, &netlist).unwrap();
        let mut image = weftc_image::encode(fabric, &netlist, &mapping).unwrap();
        image.truncate(image.len() - blake3::OUT_LEN);
        campaign::run(&format!("image-{}", fabric.name()), 1000, &[image], |bytes| {
            let forged = [bytes, blake3::hash(bytes).as_bytes()].concat();
            Simulator::new(fabric, &forged).map(|mut it| launch(&mut it, 200)).is_ok()
        });
    }
}
