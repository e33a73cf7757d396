//! What each opcode of a kind of unit selects: a firing rule, a core and a timing.

use weftc_core::{Diagnostic, Loc, Name, Result};
use weftc_fabric_model::{Capability, Timing, UnitKind};

use crate::Core;

/// The ops that have a rule of their own, and its name in `weft_pkg`.
const RULES: [(&str, &str); 12] = [
    ("dataflow.stream", "STREAM"),
    ("dataflow.iterate", "ITERATE"),
    ("dataflow.carry", "CARRY"),
    ("dataflow.accumulate", "ACCUMULATE"),
    ("dataflow.repeat", "REPEAT"),
    ("dataflow.await", "AWAIT"),
    ("dataflow.sync", "SYNC"),
    ("dataflow.mux", "MUX"),
    ("dataflow.demux", "DEMUX"),
    ("dataflow.load", "LOAD"),
    ("dataflow.store", "STORE"),
    ("fabric.result", "RESULT"),
];

pub(super) struct Decoder {
    /// In the order of the kind's list.
    pub(super) opcodes: Vec<Opcode>,
    pub(super) cores: Vec<CoreInstance>,
}

pub(super) struct Opcode {
    pub(super) op: Name,
    pub(super) rule: &'static str,
    pub(super) timing: Timing,
    /// Its place in [`Decoder::cores`], and the op's number in that core.
    pub(super) core: Option<(usize, usize)>,
}

/// Ops share an instance if they have the same core and the same timing.
pub(super) struct CoreInstance {
    pub(super) core: &'static Core,
    /// Latency and interval for 64-bit types, then for narrower ones.
    pub(super) timing: [[u32; 2]; 2],
}

impl Opcode {
    pub(super) fn accesses_memory(&self) -> bool {
        matches!(self.rule, "LOAD" | "STORE")
    }

    /// Whether `weft_actor` runs it.
    pub(super) fn is_actor(&self) -> bool {
        !self.accesses_memory() && self.rule != "RESULT"
    }

    pub(super) fn counts(&self) -> bool {
        matches!(self.rule, "STREAM" | "ACCUMULATE")
    }

    pub(super) fn delay(&self) -> u32 {
        self.timing.latency - 1
    }

    /// How many of its firings may be under way.
    pub(super) fn capacity(&self) -> u32 {
        self.delay() / self.timing.interval + 1
    }
}

impl Decoder {
    pub(super) fn new(kind: &UnitKind) -> Result<Self> {
        let mut decoder = Self { opcodes: Vec::new(), cores: Vec::new() };
        for row in &kind.capabilities {
            for &op in &row.ops {
                let (rule, core) = match RULES.iter().find(|(name, _)| *name == &*op) {
                    Some(&(_, rule)) => (rule, None),
                    None => ("COMPUTE", Some(decoder.core_for(kind, op)?)),
                };
                decoder.opcodes.push(Opcode { op, rule, timing: row.timing, core });
            }
        }
        Ok(decoder)
    }

    fn core_for(&mut self, kind: &UnitKind, op: Name) -> Result<(usize, usize)> {
        let (core, number) = Core::serving(&op).ok_or_else(|| {
            let message = format!("the unit `{}` lists `{op}`, which has no hardware", kind.name);
            Diagnostic::error(Loc::Unknown, message)
                .with_help("take the op out of the Fabric, or register a `weftc_rtl::Core` for it")
        })?;
        let rows = || kind.capabilities.iter().filter(|row| row.ops.contains(&op));
        let narrow = tightest(rows()).expect("a row lists the op");
        let wide = tightest(rows().filter(|row| row.types.iter().any(|ty| ty.width() > 32)));
        let timing = [wide.unwrap_or(narrow), narrow];
        let shared = |own: &CoreInstance| own.core.module == core.module && own.timing == timing;
        let place = self.cores.iter().position(shared).unwrap_or_else(|| {
            self.cores.push(CoreInstance { core, timing });
            self.cores.len() - 1
        });
        Ok((place, number))
    }
}

/// The latency and interval of a core that is fast enough for all of `rows`.
fn tightest<'a>(rows: impl Iterator<Item = &'a Capability>) -> Option<[u32; 2]> {
    rows.map(|row| [row.timing.latency, row.timing.interval])
        .reduce(|one, other| [one[0].min(other[0]), one[1].min(other[1])])
}
