//! Small programs whose results follow from exact arithmetic.

use weftc_core::{
    Loc, Name, Program, Result,
    eval::{Memory, Trap},
};
use weftc_dataflow as _;
use weftc_interpret::{Arena, Host, Interpreter, Shape};

const PROGRAMS: &str = include_str!("programs.mlir");

fn program() -> Program {
    let program = weftc_core::parse("p.mlir".into(), PROGRAMS.as_bytes(), &Default::default());
    let program = program.unwrap_or_else(|error| panic!("{error}"));
    weftc_core::verify(&program.ir, *program.module).unwrap_or_else(|error| panic!("{error}"));
    program
}

fn interpreter(entry: &str, shape: Option<Shape>) -> Interpreter {
    Interpreter::new(&program(), entry.into(), shape).unwrap()
}

fn call(entry: &str, arguments: &[u64]) -> Result<Vec<u64>> {
    interpreter(entry, None).call(arguments, &mut Arena::with_globals(&program())?)
}

/// The line that ends with the comment `// mark`.
fn line_of(mark: &str) -> u32 {
    PROGRAMS.lines().position(|line| line.ends_with(&format!("// {mark}"))).unwrap() as u32 + 1
}

#[track_caller]
fn assert_traps(result: Result<Vec<u64>>, mark: &str, message: &str) {
    let error = result.unwrap_err();
    assert!(error.message().contains(message), "{error}");
    assert_eq!(error.loc().source().unwrap().line, line_of(mark), "{error}");
}

#[test]
fn loop_carried_values_move_all_at_once() {
    assert_eq!(call("fibonacci", &[0]).unwrap(), [0, 1]);
    assert_eq!(call("fibonacci", &[50]).unwrap(), [12_586_269_025, 20_365_011_074]);
    assert_eq!(call("gcd", &[1071, 462]).unwrap(), [21]);
    assert_eq!(call("rotate_in_a_graph", &[4]).unwrap(), [2, 3, 1]);
}

#[test]
fn a_counter_never_wraps() {
    assert_eq!(call("count", &[100, 127, 20]).unwrap(), [2, 2]);
    assert_eq!(call("count", &[100, 250, 100]).unwrap(), [0, 2]);
    assert_eq!(call("count", &[-128_i8 as u8 as u64, 127, 1]).unwrap(), [255, 0]);
}

#[test]
fn switches_find_their_case() {
    let results = [-1_i64, 7, 0].map(|x| call("switches", &[x as u64]).unwrap());
    assert_eq!(results, [[1, 1], [2, 2], [3, 3]]);
}

#[test]
fn calls_recurse_up_to_a_limit() {
    assert_eq!(call("triangle", &[10_000]).unwrap(), [50_005_000]);
    assert_traps(call("triangle", &[u64::MAX]), "recursion", "calls nest more than");
}

#[test]
fn globals_hold_their_initializers_and_addresses() {
    assert_eq!(call("through_a_table", &[]).unwrap(), [30 * 31 / 2]);
    assert_traps(call("write_a_constant", &[]), "constant", "wild address");
}

#[test]
fn overflow_intrinsics_give_both_results() {
    assert_eq!(call("overflows", &[u64::MAX, u64::MAX]).unwrap(), [1, 1, 0, u64::MAX - 1]);
    assert_eq!(call("overflows", &[1 << 62, 2]).unwrap(), [1 << 63, 0, 1, 0]);
}

#[test]
fn memory_intrinsics_and_aggregates_agree_on_layout() {
    assert_eq!(call("shuffle_bytes", &[]).unwrap(), [0x01, 0x0706_0504, 0xff00_0000_0000_0008]);
}

#[test]
fn the_shape_decides_the_rounding() {
    // (1 + 2^-12)^2 - (1 + 2^-11) is exactly 2^-24, which the rounded product has lost.
    let operands = [1.0 + 2f32.powi(-12), -1.0 - 2f32.powi(-11)].map(|x| u64::from(x.to_bits()));
    let run = |shape| interpreter("square_plus", shape).call(&operands, &mut Arena::new());
    assert_eq!(run(Some(Shape::Fused)).unwrap(), [u64::from(2f32.powi(-12).to_bits())]);
    assert_eq!(run(Some(Shape::Split)).unwrap(), [0]);
    assert_traps(run(None), "fmuladd", "no shape");
}

#[test]
fn vectors_are_computed_lane_by_lane() {
    let bits = |x: f32| u64::from(x.to_bits());
    for shape in Shape::ALL {
        let arguments = [2.0, 7.0, 3.0, 5.0].map(bits);
        let results = interpreter("lanes", Some(shape)).call(&arguments, &mut Arena::new());
        assert_eq!(results.unwrap(), [8.0, 40.0].map(bits));
    }
}

#[test]
fn traps_name_the_op_and_its_line() {
    assert_traps(call("divide", &[1, 0]), "division", "division by zero, in `arith.divsi`");
    assert_eq!(call("print_if", &[0]).unwrap(), [0_u64; 0]);
    assert_traps(call("print_if", &[1]), "foreign", "@puts");
    let limited = interpreter("fibonacci", None).with_fuel(100);
    assert!(limited.call(&[50], &mut Arena::new()).is_ok());
    assert_traps(limited.call(&[500], &mut Arena::new()), "loop", "still running");
}

#[test]
fn memrefs_are_row_major_and_bounded() {
    let mut arena = Arena::with_globals(&program()).unwrap();
    let (matrix, live) = (arena.add(&[0; 6]).unwrap(), arena.allocations().count());
    let poke = interpreter("poke", None);
    assert_eq!(poke.call(&[matrix, 2, 3, 1, 0], &mut arena).unwrap(), [3]);
    assert_eq!(arena.contents(matrix).unwrap(), [0, 0, 0, 9, 0, 0]);
    assert_traps(poke.call(&[matrix, 2, 3, 0, 3], &mut arena), "poke", "index 3 is outside 0..3");
    assert_traps(poke.call(&[matrix, 3, 3, 2, 0], &mut arena), "poke", "wild address");
    assert_eq!(arena.allocations().count(), live);
}

#[derive(Default)]
struct Recorder {
    arena: Arena,
    stores: Vec<(u64, u32)>,
}

impl Memory for Recorder {
    fn load(&mut self, address: u64, bytes: u8) -> Result<u64, Trap> {
        self.arena.load(address, bytes)
    }

    fn store(&mut self, address: u64, bytes: u8, bits: u64) -> Result<(), Trap> {
        self.arena.store(address, bytes, bits)
    }
}

impl Host for Recorder {
    fn allocate(&mut self, bytes: u64, alignment: u64) -> Option<u64> {
        self.arena.allocate(bytes, alignment)
    }

    fn free(&mut self, address: u64) {
        self.arena.free(address);
    }

    fn address_of(&mut self, symbol: Name) -> Result<u64> {
        self.arena.address_of(symbol)
    }

    fn launch(&mut self, graph: Name, arguments: &[u64]) -> Result<Vec<u64>> {
        Ok(vec![arguments[0] + graph.len() as u64])
    }

    fn stored(&mut self, _: u64, bytes: u64, loc: Loc) {
        self.stores.push((bytes, loc.source().unwrap().line));
    }
}

#[test]
fn the_host_sees_launches_and_stores() {
    let mut host = Recorder::default();
    assert_eq!(interpreter("offload", None).call(&[10], &mut host).unwrap(), [15]);
    assert_eq!(host.stores, [(8, line_of("spatial store"))]);
}
