//! The area model: what Yosys makes of each kind of unit.

use std::fmt;

use weftc_core::Map;
use weftc_fabric_model::{Fabric, KindId, UnitKind};

use crate::design::unit_module;

const HEADER: &str = "# weft area model 1: design, kind, cells, flip-flops, logic depth";

/// One unit, with its input FIFOs and configuration, in Yosys's generic gates.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Area {
    /// Gates and flip-flops.
    pub cells: u64,
    pub flip_flops: u64,
    /// The gates on the longest path between registers or ports.
    pub depth: u64,
}

impl Area {
    /// The Yosys script that measures a kind. It runs beside `files`, and prints its figures.
    pub fn script(fabric: &Fabric, kind: KindId, files: &[&str]) -> String {
        let (files, top) = (files.join(" "), unit_module(fabric, kind));
        format!(
            "read_verilog -sv -defer {files}; synth -flatten -top {top} -noshare -noabc; \
             tee -o /dev/stdout stat; tee -o /dev/stdout ltp -noff"
        )
    }

    /// Reads what [`Self::script`] prints.
    pub fn from_report(report: &str) -> Option<Self> {
        let numbers =
            |line: &str| line.split_whitespace().find_map(|word| word.parse::<u64>().ok());
        let total = |line: &&str| line.contains("Number of cells") || line.ends_with(" cells");
        let length = report.split_once("(length=")?.1.split_once(')')?.0;
        Some(Self {
            cells: report.lines().find(total).and_then(numbers)?,
            flip_flops: report
                .lines()
                .filter(|line| line.contains("DFF"))
                .filter_map(numbers)
                .sum(),
            depth: length.parse().ok()?,
        })
    }
}

/// Areas by what a kind of unit runs and how fast, whatever its name. It displays as its file.
#[derive(Clone, Default, Debug)]
pub struct AreaModel(Map<String, (String, Area)>);

impl AreaModel {
    /// The kinds of the built-in Fabrics, as `cargo xtask area` last measured them.
    pub fn built_in() -> Self {
        let row = |line: &str| {
            let [design, name, figures @ ..] = &line.split(' ').collect::<Vec<_>>()[..] else {
                return None;
            };
            let figures: Vec<u64> =
                figures.iter().map(|figure| figure.parse().ok()).collect::<Option<_>>()?;
            let [cells, flip_flops, depth] = figures[..] else { return None };
            Some((design.to_string(), (name.to_string(), Area { cells, flip_flops, depth })))
        };
        let lines = include_str!("../area.txt").lines().filter(|line| !line.starts_with('#'));
        Self(lines.map(|line| row(line).expect("`cargo xtask area` wrote this file")).collect())
    }

    pub fn get(&self, kind: &UnitKind) -> Option<Area> {
        self.0.get(&design_of(kind)).map(|&(_, area)| area)
    }

    pub fn insert(&mut self, kind: &UnitKind, area: Area) {
        self.0.insert(design_of(kind), (crate::design::harmless(&kind.name), area));
    }
}

impl fmt::Display for AreaModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADER}")?;
        self.0.iter().try_for_each(|(design, (name, area))| {
            writeln!(f, "{design} {name} {} {} {}", area.cells, area.flip_flops, area.depth)
        })
    }
}

/// A digest of all that shapes a kind's module.
fn design_of(kind: &UnitKind) -> String {
    let mut text = format!("{} {}", kind.depth, kind.queue.unwrap_or(0));
    for row in &kind.capabilities {
        text += &format!("\n{} {}", row.timing.latency, row.timing.interval);
        text.extend(row.types.iter().map(|ty| format!(" {ty}")));
        text.extend(row.ops.iter().map(|op| format!(" {op}")));
    }
    blake3::hash(text.as_bytes()).to_hex()[..16].to_owned()
}
