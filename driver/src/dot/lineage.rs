//! The candidates as a tree of decisions.

use weftc_core::{Map, Name};
use weftc_passes::Decision;

use super::{ACCENT, Dot, quoted};
use crate::compile::Compilation;

struct Node {
    parent: usize,
    /// Its last decision, and then its fate.
    lines: Vec<String>,
    leads_to_selected: bool,
}

/// A tree for each Fabric. Each candidate is its last decision, with its cost or why it was dropped.
pub(crate) fn lineage<'a>(compilations: impl Iterator<Item = &'a Compilation<'a>>) -> String {
    let mut dot = Dot::new("lineage", "rankdir=LR, nodesep=0.1");
    for (tree, compiled) in compilations.enumerate() {
        for (index, node) in nodes(compiled).into_iter().enumerate() {
            let looks = match node.leads_to_selected {
                true => format!(r#"color="{ACCENT}", penwidth=2"#),
                false => "color=gray50".to_owned(),
            };
            dot.line(format_args!("c{tree}_{index} [label={}, {looks}]", quoted(node.lines)));
            if index > 0 {
                dot.line(format_args!("c{tree}_{} -> c{tree}_{index} [{looks}]", node.parent));
            }
        }
    }
    dot.finish()
}

/// The root comes first.
fn nodes(Compilation { ranking, selected, .. }: &Compilation) -> Vec<Node> {
    let root = format!("the program, on `{}`", selected.fabric.name());
    let mut nodes = vec![Node { parent: 0, lines: vec![root], leads_to_selected: true }];
    let mut children = Map::<(usize, Option<Name>, String), usize>::default();
    let mut add = |decisions: Vec<&Decision>, fate: String, leads_to_selected: bool| {
        let last = decisions.into_iter().fold(0, |parent, decision| {
            let (entity, text) = (decision.entity(), decision.to_string());
            *children.entry((parent, entity, text.clone())).or_insert_with(|| {
                let line = entity.map_or(text.clone(), |entity| format!("{text} in {entity}"));
                nodes.push(Node { parent, lines: vec![line], leads_to_selected });
                nodes.len() - 1
            })
        });
        nodes[last].lines.push(fate);
    };
    let costs =
        ranking.evaluated.iter().map(|it| (it.candidate.identity(), (it.bound, it.estimate)));
    let costs: Map<_, _> = costs.collect();
    let cost = |identity: Option<_>| match identity.and_then(|identity| costs.get(&identity)) {
        Some((_, Some(cost))) => format!(", cost {cost}"),
        Some((bound, None)) => format!(", bound {bound}"),
        None => String::new(),
    };
    let fate = format!("selected{}", cost(Some(selected.candidate.identity())));
    add(selected.candidate.decisions().collect(), fate, true);
    for dropped in &ranking.dropped {
        let fate = format!("{}{}", dropped.reason, cost(dropped.identity));
        add(dropped.decisions.iter().collect(), fate, false);
    }
    nodes
}
