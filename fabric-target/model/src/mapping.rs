//! The answer of the mapper, and its form as `mapping.json`.

use serde::{Deserialize, Serialize};
use serde_json::json;
use weftc_dataflow::Netlist;

use crate::{Fabric, Sink, Source, UnitId, tasks};

/// The version of `mapping.json`.
const FORMAT: u32 = 1;

/// Where each task of a netlist runs, and how its tokens travel.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct Mapping {
    /// The unit of each of the netlist's [`tasks`].
    pub units: Vec<UnitId>,
    pub routes: Vec<Route>,
    /// Outer loops come before the loops in them.
    pub loops: Vec<LoopEstimate>,
    /// The estimated cycles of a launch, with a guess for each unknown trip count. It serves to
    /// compare mappings of one kernel.
    pub cost: u64,
}

/// The tree that takes the tokens of one output to all of its users.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub struct Route {
    /// Whether the tokens are all 0 or 1, and are sent and stored as single bits.
    pub one_bit: bool,
    /// The first starts at the output, and each later one there or where an earlier one ends.
    pub hops: Vec<Hop>,
}

/// One connection through one switch.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub struct Hop {
    pub from: Source,
    pub to: Sink,
    /// Whether a track's register is in use.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub registered: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub struct LoopEstimate {
    /// The task that gives the loop's phase.
    pub task: usize,
    /// 1 for an outermost loop.
    pub depth: u32,
    pub innermost: bool,
    /// For a loop with others in it, this rests on a guess for each unknown trip count.
    pub cycles_per_iteration: u64,
}

impl Mapping {
    /// The text of `mapping.json`, with one task, route or loop on each line.
    pub fn to_json(&self, fabric: &Fabric, netlist: &Netlist) -> String {
        let placed = tasks(netlist).into_iter().zip(&self.units).map(|(task, &unit)| {
            json!({
                "op": task.function.name(),
                "source": task.loc.source().map(|point| point.to_string()),
                "unit": unit,
                "kind": &*fabric.kind_of(unit).name,
                "tile": fabric.unit(unit).tile,
            })
        });
        let fields = [
            ("format", FORMAT.to_string()),
            ("graph", json!(&*netlist.name).to_string()),
            ("fabric", json!(&*fabric.name()).to_string()),
            ("identity", json!(fabric.identity().to_string()).to_string()),
            ("cost", self.cost.to_string()),
            ("loops", list(self.loops.iter())),
            ("tasks", list(placed)),
            ("routes", list(self.routes.iter())),
        ];
        let fields = fields.map(|(key, value)| format!("  \"{key}\": {value}"));
        format!("{{\n{}\n}}\n", fields.join(",\n"))
    }
}

fn list(items: impl Iterator<Item = impl Serialize>) -> String {
    let line = |item| format!("\n    {}", serde_json::to_string(&item).expect("it is plain data"));
    format!("[{}\n  ]", items.map(line).collect::<Vec<_>>().join(","))
}
