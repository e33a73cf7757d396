//! The candidates as a tree of decisions.

use weftc_core::Map;

use super::{ACCENT, Dot, quoted};
use crate::survey::{Row, SELECTED, Survey};

struct Node {
    parent: Option<usize>,
    /// Its last decision, and then its fate.
    lines: Vec<String>,
    leads_to_selected: bool,
}

/// A tree for each Fabric. Each candidate is its last decision, with its number in the survey.
pub(crate) fn lineage(survey: &Survey) -> String {
    let mut nodes = Map::<(Option<usize>, String), Node>::default();
    for row in &survey.candidates {
        let decisions = row.decisions.iter().map(|step| match &step.kernel {
            Some(kernel) => format!("{} in {kernel}", step.text),
            None => step.text.clone(),
        });
        let mut parent = None;
        for line in [format!("the program, on `{}`", row.fabric)].into_iter().chain(decisions) {
            let entry = nodes.entry((parent, line.clone()));
            let index = entry.index();
            let node =
                entry.or_insert(Node { parent, lines: vec![line], leads_to_selected: false });
            node.leads_to_selected |= row.outcome == SELECTED;
            parent = Some(index);
        }
        nodes[parent.expect("the root is there")].lines.push(fate(row));
    }

    let mut dot = Dot::new("lineage", "rankdir=LR, nodesep=0.1");
    for (index, node) in nodes.into_values().enumerate() {
        let looks = match node.leads_to_selected {
            true => format!(r#"color="{ACCENT}", penwidth=2"#),
            false => "color=gray50".to_owned(),
        };
        dot.line(format_args!("c{index} [label={}, {looks}]", quoted(node.lines)));
        if let Some(parent) = node.parent {
            dot.line(format_args!("c{parent} -> c{index} [{looks}]"));
        }
    }
    dot.finish()
}

fn fate(row: &Row) -> String {
    let figures = [("measured", row.measured_cycles), ("cost", row.cost), ("bound", row.bound)];
    let best = figures.into_iter().find_map(|(name, cycles)| Some(format!(", {name} {}", cycles?)));
    format!("#{} {}{}", row.number, row.outcome, best.unwrap_or_default())
}
