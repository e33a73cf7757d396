//! The summary's account of the candidates that were not taken.

use weftc_core::{Map, Set};
use weftc_passes::{Decision, Dropped};
use weftc_search::Ranking;

use crate::{
    compile::Compilation,
    summary::count,
    target::{OWNERSHIP, Target},
};

/// The most scopes that the summary explains.
const MAX_SCOPES: usize = 8;

/// How the kernels were found, and why each other loop nest stays on the host.
pub(crate) fn discovery(compiled: &Compilation) -> Vec<String> {
    let Some(basis) = &compiled.basis else { return Vec::new() };
    let mut lines = vec![basis.clone()];
    let ranking = &compiled.ranking;
    let scopes = ranking.dropped.iter().filter(|dropped| is_scope(dropped, ranking));
    let causes: Vec<_> = scopes
        .filter_map(|it| Some((it.reason, it.decisions.last()?.entity()?, it.diagnostics.first()?)))
        .collect();
    for (reason, kernel, cause) in causes.iter().take(MAX_SCOPES) {
        let place = cause.loc().source().map(|point| format!("{point}: ")).unwrap_or_default();
        let name = format!("`{kernel}` ");
        let why = cause.message().strip_prefix(&name).unwrap_or(cause.message());
        lines.push(format!("{place}{name}is no kernel ({reason}): {why}"));
    }
    if causes.len() > MAX_SCOPES {
        let more = count(causes.len() - MAX_SCOPES, "more scope");
        lines.push(format!("left out {more}; `weftc explore --all` lists them"));
    }
    if compiled.selected.graphs.is_empty() {
        lines.push("nothing pays on the Fabric, so the whole program stays on the host".to_owned());
    }
    lines
}

/// That the user has dropped the barriers of narrowings, and why.
pub(crate) fn waiver(target: &Target) -> Vec<String> {
    let reason = weftc_narrowing::waiver(&target.pipeline);
    Vec::from_iter(
        reason.map(|it| format!("narrowings to f16 may round once, as accepted: {it:?}")),
    )
}

/// Whether a drop is of a scope that Ownership did not take.
fn is_scope(dropped: &Dropped, ranking: &Ranking) -> bool {
    let own = &dropped.decisions;
    own.iter().all(|decision| decision.generator() == OWNERSHIP)
        && !ranking.evaluated[0].candidate.decisions().take(own.len()).eq(own)
}

/// A line for each choice outside the search that was not taken, and one for all of the search's.
pub(crate) fn explain(ranking: &Ranking) -> Vec<String> {
    let taken = unsearched(ranking.evaluated[0].candidate.decisions());
    let place = |dropped: &Dropped| {
        let is_it =
            |it: &weftc_search::Evaluated| Some(it.candidate.identity()) == dropped.identity;
        let mapped = ranking.evaluated.iter().position(|it| it.estimate.is_some() && is_it(it));
        (mapped.unwrap_or(usize::MAX), dropped.decisions.len())
    };
    // The candidate that came furthest speaks for those that differ from it only by the search.
    let mut rivals: Map<Vec<String>, &Dropped> = Map::default();
    let others: Vec<_> = ranking.dropped.iter().filter(|it| !is_scope(it, ranking)).collect();
    for &dropped in &others {
        let own = unsearched(&dropped.decisions);
        let is_searched = own.len() < dropped.decisions.len();
        if own != taken && !(is_searched && taken.starts_with(&own)) {
            let best = rivals.entry(own).or_insert(dropped);
            *best = std::cmp::min_by_key(*best, dropped, |it| place(it));
        }
    }
    // What the search dropped before the gate chose a tier is no further rival.
    let all: Vec<_> = rivals.keys().cloned().collect();
    rivals.retain(|own, dropped| {
        own.len() == dropped.decisions.len()
            || !all.iter().any(|it| it != own && it.starts_with(own))
    });
    // Each other tier or fusion is explained once, beside the choices that were taken.
    rivals.retain(|own, _| {
        let differing = own.iter().filter(|it| !taken.contains(it));
        let generators: Set<_> = differing.filter_map(|it| Some(it.split_once(':')?.0)).collect();
        generators.len() < 2
            || !["special-math", "narrowing"].iter().any(|it| generators.contains(it))
    });
    let line = |(own, dropped): (&Vec<String>, &&Dropped)| {
        let (took, left) = (beyond(&taken, own), beyond(own, &taken));
        let cause = dropped.diagnostics.first().map(|cause| format!(": {}", cause.message()));
        format!("took {took}; dropped {left} ({}){}", dropped.reason, cause.unwrap_or_default())
    };
    let mut lines: Vec<_> = rivals.iter().map(line).collect();
    if others.len() > lines.len() {
        let all = count(ranking.dropped.len() + 1, "candidate");
        lines.push(format!("chose among {all}; `weftc explore` lists them"));
    }
    lines
}

fn unsearched<'a>(decisions: impl IntoIterator<Item = &'a Decision>) -> Vec<String> {
    decisions.into_iter().filter(|it| !it.is_searched()).map(Decision::to_string).collect()
}

fn beyond(own: &[String], other: &[String]) -> String {
    let differing: Vec<_> = own.iter().filter(|it| !other.contains(it)).cloned().collect();
    // A generator may pass its parent on beside the children.
    if differing.is_empty() { "the unchanged candidate".to_owned() } else { differing.join(" ") }
}
