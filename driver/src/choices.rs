//! The summary's account of the candidates that were not taken.

use weftc_core::Map;
use weftc_passes::{Decision, Dropped};
use weftc_search::Ranking;

use crate::report::count;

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
    for dropped in &ranking.dropped {
        let own = unsearched(&dropped.decisions);
        let is_searched = own.len() < dropped.decisions.len();
        if own != taken && !(is_searched && taken.starts_with(&own)) {
            let best = rivals.entry(own).or_insert(dropped);
            *best = std::cmp::min_by_key(*best, dropped, |it| place(it));
        }
    }
    let line = |(own, dropped): (&Vec<String>, &&Dropped)| {
        let (took, left) = (beyond(&taken, own), beyond(own, &taken));
        let cause = dropped.diagnostics.first().map(|cause| format!(": {}", cause.message()));
        format!("took {took}; dropped {left} ({}){}", dropped.reason, cause.unwrap_or_default())
    };
    let mut lines: Vec<_> = rivals.iter().map(line).collect();
    if ranking.dropped.len() > lines.len() {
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
