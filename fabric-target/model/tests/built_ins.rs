//! The built-in Fabrics, and the generator behind them.

use weftc_core::OpDef;
use weftc_fabric_model::{BUILT_INS, Fabric, Grid};
use {weftc_arith as _, weftc_llvm as _, weftc_math as _};

fn units_with(fabric: &Fabric, op: &str) -> usize {
    let kinds = fabric.kinds().iter().zip(fabric.unit_counts());
    kinds.filter(|(kind, _)| kind.ops().any(|own| &*own == op)).map(|(_, count)| count).sum()
}

#[test]
fn the_built_ins_have_their_stated_sizes() {
    let ops = ["arith.addi", "arith.mulf", "math.fma", "math.sqrt", "dataflow.load"];
    let sizes = BUILT_INS.map(|name| {
        let fabric = Fabric::built_in(name).unwrap();
        (ops.map(|op| units_with(fabric, op)), fabric.banks())
    });
    let expected =
        [([16, 8, 0, 2, 8], 4), ([64, 32, 32, 8, 32], 16), ([256, 128, 128, 32, 64], 32)];
    assert_eq!(sizes, expected);
}

#[test]
fn default_runs_all_arithmetic_that_has_a_meaning() {
    let fabric = Fabric::built_in("default").unwrap();
    let names = OpDef::all().filter(|def| def.meaning.is_some()).map(|def| def.name);
    let standard = names.filter(|name| name.starts_with("arith.") || name.starts_with("math."));
    let missing: Vec<_> = standard.filter(|name| units_with(fabric, name) == 0).collect();
    assert_eq!(missing, [""; 0]);
}

#[test]
fn default_and_large_have_every_special_math_op() {
    assert_eq!(weftc_sfu::Model::all().count(), 18);
    for model in weftc_sfu::Model::all() {
        let units =
            BUILT_INS.map(|name| units_with(Fabric::built_in(name).unwrap(), model.op.name));
        assert_eq!(units, [0, 4, 16], "{model:?}");
    }
}

#[test]
fn half_of_the_float_units_of_default_and_large_are_mixed() {
    let units = BUILT_INS.map(|name| units_with(Fabric::built_in(name).unwrap(), "sfu.mixed_fma"));
    assert_eq!(units, [0, 16, 64]);
}

#[test]
fn identity_follows_the_hardware_and_not_the_name() {
    let mut grid = Grid::sized(8, 8);
    let default = Fabric::built_in("default").unwrap().identity();
    assert_eq!(grid.build("renamed").unwrap().identity(), default);
    grid.fifo_depth += 1;
    assert_ne!(grid.build("default").unwrap().identity(), default);
}

#[test]
fn a_grid_outside_the_limits_is_refused() {
    let refusal = |change: fn(&mut Grid)| {
        let mut grid = Grid::sized(4, 4);
        change(&mut grid);
        grid.build("wrong").unwrap_err().message().to_owned()
    };
    assert_eq!(refusal(|grid| grid.rows = 0), "the number of tiles must be from 1 to 1024, not 0");
    assert_eq!(refusal(|grid| grid.banks = 6), "the number of banks must be a power of two, not 6");
    assert!(refusal(|grid| grid.float_tiles = 15).ends_with("from 0 to 16, not 17"));
    assert!(Grid::sized(u32::MAX, u32::MAX).build("huge").is_err());
}
