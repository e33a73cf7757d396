//! No program compiles to a graph that deadlocks, so this one is written out.

use std::env;

use weftc_core::Program;
use weftc_dataflow::{Graph, Netlist};
use weftc_interpret::Arena;

use super::*;

const FABRIC: &str = r#"fabric.array @tiny version 1 banks 1 {
  fabric.unit @alu depth 2 {
    fabric.ops latency 1 interval 1 types [i64] names ["dataflow.stream", "dataflow.await", "dataflow.sync", "fabric.result"]
  }
  fabric.unit @port depth 2 queue 2 {
    fabric.ops latency 2 interval 1 types [i64] names ["dataflow.load", "dataflow.store"]
  }
  %tile = fabric.tile units [@alu, @alu, @alu, @alu, @port, @port] fifos [2]
}"#;

/// It waits for as many stores as `*p` says, and makes one. That store hides the cause.
const GRAPH: &str = "dataflow.graph private @stuck(%p: i64) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %true = arith.constant true
  %n, %loaded = dataflow.load %p[%zero : i64] if %true : i64
  %stored = dataflow.store %one, %p[%zero : i64] if %loaded : i64
  %i, %phase = dataflow.stream %zero to %n step %one : i64
  %done = dataflow.await %phase, %stored
  dataflow.return after %done
}";

fn parse(text: &str) -> weftc_core::Result<Program> {
    weftc_core::parse(Name::new("test.mlir"), text.as_bytes(), &Default::default())
}

#[test]
fn a_deadlock_is_reported_as_the_simulator_reports_it() -> Result<()> {
    if tools::Tool::verilator().is_err() && env::var_os("CI").is_none() {
        eprintln!("skipped: needs verilator");
        return Ok(());
    }
    let fabric = Arc::new(Fabric::from_program(&parse(FABRIC)?)?);
    let (program, symbol) = (parse(GRAPH)?, Name::new("stuck"));
    let graph = program.symbols()[&symbol].cast::<Graph>(&program.ir).expect("it is a graph");
    let netlist = Netlist::of(&program.ir, graph)?;
    let mapping = weftc_mapper::map(&fabric, &netlist)?;
    let image = weftc_image::encode(&fabric, &netlist, &mapping)?;
    let mut simulator = Simulator::new(&fabric, &image)?;
    let graph = MappedGraph { symbol, kernel: 0, is_fallback: false, netlist, mapping, image };

    let scratch = crate::temporary::Scratch::new()?;
    let library = Recipe::new(&fabric, false)?.build(&scratch, 2, &Progress::new(symbol, true))?;
    let model = Model::open(&library, fabric.banks(), None)?;
    let mut board = Board { fabric, model, configured: None, stalls: None, waves: None };

    let mut memory = Arena::new();
    let [own, theirs] = [(); 2].map(|()| memory.add(&2_u64.to_le_bytes()).expect("it fits"));
    let Err(Fault::Deadlock { unit: expected, .. }) =
        simulator.launch(&[theirs], &mut memory, None)
    else {
        panic!("the graph should deadlock");
    };
    let fault = board.launch(&graph, &mut simulator, &[own], &mut memory, 1000)?.err();
    assert!(matches!(fault, Some(Fault::Deadlock { unit, .. }) if unit == expected), "{fault:?}");
    // The cell now holds 1, and a launch clears what the last one left.
    assert!(board.launch(&graph, &mut simulator, &[own], &mut memory, 1000)?.is_ok());
    Ok(())
}
