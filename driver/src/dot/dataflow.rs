//! Dataflow graphs, with a cluster for each loop.

use weftc_core::{Map, Set};
use weftc_dataflow::{ActorKind, Netlist};
use weftc_fabric_model::{Fabric, Function, Task, tasks};
use weftc_mapper::Limit;

use super::{ACCENT, Dot, quoted};
use crate::{
    bottleneck::Account,
    label::{self, Role},
};

/// Graphs that are not yet mapped.
pub(crate) fn graphs(netlists: &[Netlist]) -> String {
    let plain =
        |netlist| Drawing { netlist, title: netlist.name.to_string(), notes: Notes::default() };
    draw(netlists.iter().map(plain))
}

/// Each graph with its tiles, and with what limits each loop.
pub(crate) fn mapped_graphs(fabric: &Fabric, accounts: &[Account]) -> String {
    draw(accounts.iter().map(|Account { graph, loops, .. }| {
        let tile = |&unit| label::tile(fabric, fabric.unit(unit).tile);
        let mut notes =
            Notes { tiles: graph.mapping.units.iter().map(tile).collect(), ..Notes::default() };
        for finding in loops {
            if !matches!(finding.pace.limit, Limit::InnerLoop { .. }) {
                notes.blamed.extend(finding.pace.limit.actors());
            }
            notes.loops.insert(finding.pace.header, finding.words.clone());
        }
        Drawing { netlist: &graph.netlist, title: label::graph(graph), notes }
    }))
}

struct Drawing<'a> {
    netlist: &'a Netlist,
    title: String,
    notes: Notes,
}

/// What is known only after mapping.
#[derive(Default)]
struct Notes {
    /// For each task.
    tiles: Vec<String>,
    /// By the header of each loop.
    loops: Map<usize, String>,
    /// The actors that limit a loop.
    blamed: Set<usize>,
}

fn draw<'a>(drawings: impl Iterator<Item = Drawing<'a>>) -> String {
    let mut dot = Dot::new("dataflow", "fontsize=11, labeljust=l, newrank=true, ranksep=0.3");
    for (graph, drawing) in drawings.enumerate() {
        let tasks = tasks(drawing.netlist);
        dot.line(format_args!("subgraph cluster_g{graph} {{"));
        dot.line(format_args!("label={}; color=gray", quoted([&drawing.title])));
        drawing.nodes(&mut dot, graph, &tasks);
        dot.line(format_args!("}}"));
        drawing.edges(&mut dot, graph, &tasks);
    }
    dot.finish()
}

impl Drawing<'_> {
    fn nodes(&self, dot: &mut Dot, graph: usize, tasks: &[Task]) {
        let enclosing = weftc_mapper::enclosing_loops(self.netlist);
        let mut members = Map::<Option<usize>, Vec<usize>>::default();
        for task in 0..tasks.len() {
            members.entry(enclosing.get(task).copied().flatten()).or_default().push(task);
        }
        let mut inside = |header| members.swap_remove(&header).unwrap_or_default().into_iter();
        let mut open = vec![inside(None)];
        while let Some(rest) = open.last_mut() {
            let Some(index) = rest.next() else {
                open.pop();
                if !open.is_empty() {
                    dot.line(format_args!("}}"));
                }
                continue;
            };
            let task = &tasks[index];
            if let Function::Actor(ActorKind::Stream { .. } | ActorKind::Iterate) = task.function {
                let label = match (self.notes.loops.get(&index), label::line(task.loc)) {
                    (Some(words), _) => quoted(wrapped(words)),
                    (None, Some(line)) => quoted([format!("the loop at {line}")]),
                    (None, None) => quoted(["a loop"]),
                };
                dot.line(format_args!("subgraph cluster_g{graph}_{index} {{"));
                dot.line(format_args!(r##"label={label}; style=filled; fillcolor="#3060a012""##));
                open.push(inside(Some(index)));
            }
            self.node(dot, graph, index, task);
        }
    }

    fn node(&self, dot: &mut Dot, graph: usize, index: usize, task: &Task) {
        let name = label::function(&task.function);
        let fill = match Role::of(&task.function) {
            Role::Arithmetic => "#f5e9d5",
            Role::Memory => "#d6ebea",
            Role::Control => "white",
        };
        let operands =
            task.operands.iter().map(|&it| label::operand(task, it).unwrap_or("_".into()));
        let call = match task.operands.iter().all(|operand| operand.producer().is_some()) {
            true => name.to_owned(),
            false => format!("{name}({})", operands.collect::<Vec<_>>().join(", ")),
        };
        let place = label::line(task.loc).into_iter().chain(self.notes.tiles.get(index).cloned());
        let label = quoted([call, place.collect::<Vec<_>>().join(", ")]);
        let blame = match self.notes.blamed.contains(&index) {
            true => format!(r#", color="{ACCENT}", penwidth=2"#),
            false => String::new(),
        };
        dot.line(format_args!(r#"g{graph}_{index} [label={label}, fillcolor="{fill}"{blame}]"#));
    }

    /// Phases and done tokens are grey, held values dotted, and edges to the next iteration dashed.
    fn edges(&self, dot: &mut Dot, graph: usize, tasks: &[Task]) {
        for (to, task) in tasks.iter().enumerate() {
            let back_edge = self.netlist.actors.get(to).and_then(|actor| actor.kind.back_edge());
            for (port, &operand) in task.operands.iter().enumerate() {
                let Some(output) = operand.producer() else { continue };
                let (from, mut looks) = (output.actor.index(), Vec::new());
                match (self.netlist.actor(output.actor).kind, output.port) {
                    (ActorKind::Stream { .. } | ActorKind::Load(_), 1)
                    | (ActorKind::Iterate | ActorKind::Await | ActorKind::Store(_), _) => {
                        looks.push("color=gray60");
                    }
                    (ActorKind::Carry | ActorKind::Accumulate { .. }, 1) => {
                        looks.push("label=exit")
                    }
                    (ActorKind::Demux, 0) => looks.push("label=false"),
                    (ActorKind::Demux, _) => looks.push("label=true"),
                    _ => {}
                }
                if operand.is_static() {
                    looks.push("style=dotted");
                } else if back_edge == Some(port) {
                    looks.push("style=dashed, constraint=false");
                }
                dot.line(format_args!("g{graph}_{from} -> g{graph}_{to} [{}]", looks.join(", ")));
            }
        }
    }
}

fn wrapped(text: &str) -> Vec<String> {
    const WIDTH: usize = 64;
    let mut lines = Vec::<String>::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}
