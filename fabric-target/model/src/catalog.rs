//! The kinds of unit that generated Fabrics are made of.

use weftc_core::{Name, eval::Scalar};
use weftc_elementary::{Function, Unit};
// The ops that special-math units list must be linked in.
use weftc_sfu as _;

use crate::{Capability, Timing, UnitKind};

const INTEGERS: &[Scalar] = &[Scalar::WORD];
const FLOATS: &[Scalar] = &[Scalar::F16, Scalar::F32, Scalar::F64];
const NARROW_FLOATS: &[Scalar] = &[Scalar::F16, Scalar::F32];
pub(crate) const ALL: &[Scalar] = &[Scalar::WORD, Scalar::F16, Scalar::F32, Scalar::F64];

/// Ops that only steer, keep or rewire bits.
const STEERING: &str = "dataflow.iterate dataflow.carry dataflow.repeat dataflow.await \
    dataflow.sync dataflow.mux dataflow.demux fabric.result arith.select llvm.select \
    arith.extsi arith.extui arith.trunci arith.index_cast arith.index_castui arith.bitcast \
    llvm.ptrtoint llvm.inttoptr llvm.freeze arith.negf math.absf math.copysign";
const LOGIC: &str = "arith.andi arith.ori arith.xori";
const INTEGER: &str = "dataflow.stream dataflow.accumulate arith.addi arith.subi arith.shli \
    arith.shrsi arith.shrui arith.cmpi llvm.icmp arith.minsi arith.minui arith.maxsi arith.maxui \
    math.absi math.ctlz math.cttz math.ctpop llvm.intr.fshl llvm.intr.fshr llvm.intr.bswap \
    llvm.intr.bitreverse llvm.intr.sadd.sat llvm.intr.uadd.sat llvm.intr.ssub.sat \
    llvm.intr.usub.sat llvm.intr.sshl.sat llvm.intr.ushl.sat llvm.intr.scmp llvm.intr.ucmp";
const MULTIPLY: &str = "arith.muli";
const FLOAT_ARITHMETIC: &str = "arith.addf arith.subf arith.mulf";
const FMA: &str = "math.fma";
const MIXED: &str = "sfu.mixed_fma";
const FLOAT_ORDER: &str = "arith.cmpf arith.minnumf arith.maxnumf arith.minimumf arith.maximumf \
    math.clampf math.isnan math.isinf math.isfinite math.isnormal llvm.intr.is.fpclass";
const FLOAT_ROUND: &str = "arith.extf math.ceil math.floor math.trunc math.round math.roundeven";
const FLOAT_CONVERT: &str = "arith.truncf arith.sitofp arith.uitofp arith.fptosi arith.fptoui \
    llvm.intr.lround llvm.intr.llround llvm.intr.lrint llvm.intr.llrint llvm.intr.ldexp";
const INTEGER_DIVIDE: &str = "arith.divsi arith.divui arith.remsi arith.remui \
    arith.ceildivsi arith.ceildivui arith.floordivsi";
const FLOAT_DIVIDE: &str = "arith.divf math.sqrt";
const FLOAT_REMAINDER: &str = "arith.remf";
const MEMORY: &str = "dataflow.load dataflow.store";

const FMA_LATENCY: u32 = 4;

/// What to call the units that these ops compete for.
pub(crate) fn units_for(ops: &[&str]) -> &'static str {
    const NOUNS: [(&str, &[&str]); 7] = [
        ("memory ports", &[MEMORY]),
        ("float multipliers", &["arith.mulf"]),
        ("float adders", &["arith.addf arith.subf"]),
        ("FMA units", &[FMA]),
        ("mixed units", &[MIXED]),
        ("float units", &[FLOAT_ARITHMETIC, FMA, MIXED, FLOAT_ORDER, FLOAT_ROUND, FLOAT_CONVERT]),
        ("dividers", &[INTEGER_DIVIDE, FLOAT_DIVIDE, FLOAT_REMAINDER]),
    ];
    let listed = |lists: &[&str], op: &str| {
        lists.iter().flat_map(|list| list.split_whitespace()).any(|name| name == op)
    };
    let all_start = |prefix| ops.iter().all(|op| op.starts_with(prefix));
    match NOUNS.iter().find(|(_, lists)| ops.iter().all(|op| listed(lists, op))) {
        Some((noun, _)) => noun,
        None if all_start("sfu.precise.") => "precise special-math units",
        None if all_start("sfu.fast.") => "fast special-math units",
        None if all_start("sfu.") => "special-math units",
        None if ops.iter().any(|op| listed(&[STEERING], op)) => "units and slots",
        None => "arithmetic units",
    }
}

fn row(ops: &str, types: &[Scalar], latency: u32, interval: u32) -> Capability {
    let ops = ops.split_whitespace().map(Name::new).collect();
    Capability { ops, types: types.to_vec(), timing: Timing { latency, interval } }
}

fn arithmetic(name: &str, depth: u32, extra: impl IntoIterator<Item = Capability>) -> UnitKind {
    let mut capabilities = vec![
        row(STEERING, ALL, 1, 1),
        row(LOGIC, INTEGERS, 1, 1),
        row(INTEGER, INTEGERS, 1, 1),
        row(MULTIPLY, INTEGERS, 2, 1),
    ];
    capabilities.extend(extra);
    UnitKind { name: name.into(), depth, queue: None, capabilities }
}

pub(crate) fn slot(depth: u32) -> UnitKind {
    let capabilities = vec![row(STEERING, ALL, 1, 1), row(LOGIC, &[Scalar::BOOL], 1, 1)];
    UnitKind { name: "slot".into(), depth, queue: None, capabilities }
}

pub(crate) fn alu(depth: u32) -> UnitKind {
    arithmetic("alu", depth, [])
}

pub(crate) fn float(depth: u32, fma: bool) -> UnitKind {
    let rows = [
        row(FLOAT_ORDER, ALL, 1, 1),
        row(FLOAT_ROUND, FLOATS, 2, 1),
        row(FLOAT_CONVERT, ALL, 3, 1),
        row(FLOAT_ARITHMETIC, FLOATS, 3, 1),
    ];
    arithmetic(
        "float",
        depth,
        rows.into_iter().chain(fma.then(|| row(FMA, FLOATS, FMA_LATENCY, 1))),
    )
}

/// A float unit whose FMA also takes f16 and f32 operands together, and rounds to f16.
pub(crate) fn mixed(depth: u32, fma: bool) -> UnitKind {
    let mut kind = UnitKind { name: "mixed".into(), ..float(depth, fma) };
    kind.capabilities.push(row(MIXED, NARROW_FLOATS, FMA_LATENCY, 1));
    kind
}

/// Three iterative cores take turns. A float remainder keeps one for its widest exponent gap.
pub(crate) fn divide(depth: u32) -> UnitKind {
    let rows = [
        row(INTEGER_DIVIDE, &[Scalar::Int(32)], 12, 4),
        row(INTEGER_DIVIDE, INTEGERS, 21, 7),
        row("math.ipowi", INTEGERS, 258, 258),
        row(FLOAT_DIVIDE, NARROW_FLOATS, 12, 4),
        row(FLOAT_DIVIDE, &[Scalar::F64], 21, 7),
        row(FLOAT_REMAINDER, NARROW_FLOATS, 96, 32),
        row(FLOAT_REMAINDER, &[Scalar::F64], 705, 235),
    ];
    arithmetic("divide", depth, rows)
}

pub(crate) fn special_math(depth: u32, unit: Unit) -> UnitKind {
    let served = Function::ALL.into_iter().filter(|&function| unit.guarantee(function).is_some());
    let served: Vec<_> = served.collect();
    let rows = served.chunk_by(|&a, &b| unit.timing(a) == unit.timing(b)).map(|functions| {
        let ops = functions.iter().map(|it| format!("sfu.{}.{} ", unit.name(), it.name()));
        let (latency, interval) = unit.timing(functions[0]);
        row(&ops.collect::<String>(), &[Scalar::F32], latency, interval)
    });
    arithmetic(unit.name(), depth, rows)
}

pub(crate) fn memory_port(depth: u32, queue: u32) -> UnitKind {
    let capabilities = vec![row(MEMORY, ALL, 2, 1)];
    UnitKind { name: "port".into(), depth, queue: Some(queue), capabilities }
}
