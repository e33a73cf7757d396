//! Fabric files and configuration images.

use weftc_core::{Result, eval::Memory, print};
use weftc_cycle_sim::Simulator;
use weftc_dataflow::{Graph, Netlist};
use weftc_fabric_model::Fabric;
use weftc_interpret::Arena;

use crate::{
    campaign::{self, unless_refused},
    programs::read_mlir,
    seeds,
};

fn stored(name: &str) -> Vec<u8> {
    seeds::file(&format!("testdata/formats/Inputs/version-1/{name}"))
}

fn read_fabric(text: &[u8]) -> Result<Fabric> {
    Fabric::from_program(&read_mlir(text)?)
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
    let kernel = read_mlir(&stored("dataflow.mlir")).unwrap();
    let netlist =
        Netlist::of(&kernel.ir, kernel.symbols()[0].cast::<Graph>(&kernel.ir).unwrap()).unwrap();
    let generic = weftc_core::PrintOptions { generic: true, debug_info: false };
    let text_of = |fabric: &Fabric| {
        let program = fabric.to_program();
        print(&program.ir, *program.module, &generic).into_bytes()
    };
    let seeds = [stored("fabric.mlir"), text_of(&read_fabric(&stored("fabric.mlir")).unwrap())];
    campaign::run("fabric", 300, &seeds, |text| {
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
    let (fabric, image) = (read_fabric(&stored("fabric.mlir")).unwrap(), stored("config.bin"));
    campaign::run("image", 3000, &[image[..image.len() - blake3::OUT_LEN].to_vec()], |bytes| {
        let forged = [bytes, blake3::hash(bytes).as_bytes()].concat();
        Simulator::new(&fabric, &forged).map(|mut simulator| launch(&mut simulator, 200)).is_ok()
    });
}
