//! The text that `explore` prints.

use std::fmt::Write;

use weftc_core::{Map, Set};

use crate::{
    summary::count,
    survey::{Row, SELECTED, Step, Survey},
};

/// How many unmapped candidates of each outcome are listed without `--all`.
const FIRST_FEW: usize = 8;

pub(super) fn text(survey: &Survey, all: bool) -> String {
    let (mapped, unmapped): (Vec<_>, Vec<_>) =
        survey.candidates.iter().partition(|row| row.mapped.is_some());
    let wording = Wording::of(survey);
    let mut text = String::new();
    if !wording.common.is_empty() {
        let common: Vec<_> = wording.common.iter().map(String::as_str).collect();
        let _ = writeln!(text, "All candidates: {}\n", common.join(" "));
    }

    let is_measured = mapped.iter().any(|row| row.measured_cycles.is_some());
    let area = format!(">area in {}", survey.area_in);
    let head = [
        "",
        ">#",
        "fabric",
        ">bound",
        ">cost",
        ">estimated",
        ">measured",
        &area,
        "units",
        "outcome",
        "decisions",
    ];
    let cells = |row: &&Row| {
        vec![
            mark(row.pareto),
            row.number.to_string(),
            row.fabric.clone(),
            figure(row.bound),
            figure(row.cost),
            figure(row.estimated_cycles),
            figure(row.measured_cycles),
            figure(row.area),
            units(row),
            row.outcome.clone(),
            wording.decisions(row),
        ]
    };
    text += &columns(&head, mapped.iter().map(cells).collect());
    let _ = writeln!(
        text,
        "\n* is on the Pareto front of {} against area.\n\
         Bound and cost are cycles for a launch with assumed trip counts, before and after mapping.\n\
         {}",
        if is_measured { "measured cycles" } else { "cost" },
        match is_measured {
            true => "Estimated and measured cycles are totals over the program's launches.",
            false => "Nothing is measured: that takes a run of `main` or of an --entry.",
        }
    );

    let mut by_outcome: Map<&str, Vec<&Row>> = Map::default();
    unmapped.into_iter().for_each(|row| by_outcome.entry(&row.outcome).or_default().push(row));
    for (outcome, rows) in by_outcome {
        let _ = writeln!(text, "\nNot mapped, {outcome}: {}", count(rows.len(), "candidate"));
        // Many candidates are dropped for one cause, which is worth reading once.
        let mut causes = Set::default();
        let is_new =
            |row: &&&Row| all || causes.insert((row.fabric.clone(), cause(row), row.bound));
        let shown = rows.iter().filter(is_new).take(if all { usize::MAX } else { FIRST_FEW });
        let cells = |row: &&Row| {
            let (number, fabric) = (row.number.to_string(), row.fabric.clone());
            vec![
                number,
                fabric,
                figure(row.bound),
                figure(row.area),
                wording.decisions(row),
                cause(row),
            ]
        };
        let shown: Vec<_> = shown.map(cells).collect();
        let hidden = rows.len() - shown.len();
        text += &columns(&[">#", "fabric", ">bound", &area, "decisions", "why"], shown);
        if hidden > 0 {
            let _ = writeln!(text, "and {hidden} more, which --all lists");
        }
    }
    if survey.fabrics.len() > 1 {
        text += &format!("\n{}", fabrics(survey, &area));
    }
    text
}

/// Each whole Fabric, with its selected candidate.
fn fabrics(survey: &Survey, area: &str) -> String {
    let rows = survey.fabrics.iter().map(|fabric| {
        let row = fabric.selected.map(|number| &survey.candidates[number - 1]);
        vec![
            mark(fabric.pareto),
            fabric.name.clone(),
            figure(Some(fabric.area)),
            figure(row.and_then(|row| row.cost)),
            figure(row.and_then(|row| row.measured_cycles)),
            match row {
                Some(row) => format!("{SELECTED} #{}", row.number),
                None => format!("refused: {}", fabric.refusal.as_deref().unwrap_or_default()),
            },
        ]
    });
    columns(&["", "whole fabric", area, ">cost", ">measured", "outcome"], rows.collect())
}

/// How to write decisions so that only what tells candidates apart is left.
struct Wording {
    has_several_kernels: bool,
    common: Set<String>,
}

impl Wording {
    fn of(survey: &Survey) -> Self {
        let steps = survey.candidates.iter().flat_map(|row| &row.decisions);
        let kernels: Set<_> = steps.filter_map(|step| step.kernel.as_ref()).collect();
        let mut wording = Self { has_several_kernels: kernels.len() > 1, common: Set::default() };
        let words = |row: &Row| row.decisions.iter().map(|it| wording.word(it)).collect::<Set<_>>();
        let bounded = survey.candidates.iter().filter(|row| row.bound.is_some());
        let common = bounded.map(words).reduce(|common, own| &common & &own);
        wording.common = common.unwrap_or_default();
        wording
    }

    fn word(&self, step: &Step) -> String {
        match step.kernel.as_ref().filter(|_| self.has_several_kernels) {
            Some(kernel) => format!("{}@{kernel}", step.text),
            None => step.text.clone(),
        }
    }

    fn decisions(&self, row: &Row) -> String {
        let words = row.decisions.iter().map(|step| self.word(step));
        let own: Vec<_> = words.filter(|word| !self.common.contains(word)).collect();
        if own.is_empty() { "no more".to_owned() } else { own.join(" ") }
    }
}

fn mark(is_on_front: bool) -> String {
    if is_on_front { "*" } else { " " }.to_owned()
}

fn figure(number: Option<u64>) -> String {
    number.map(|number| number.to_string()).unwrap_or_default()
}

fn units(row: &Row) -> String {
    row.units.iter().map(|(kind, count)| format!("{count} {kind}")).collect::<Vec<_>>().join(", ")
}

fn cause(row: &Row) -> String {
    row.causes.first().map_or_else(String::new, |Step { text, source, .. }| match source {
        Some(source) => format!("{source}: {text}"),
        None => text.clone(),
    })
}

/// Aligns `rows` under `head`. A heading that starts with `>` is of a column of numbers. An empty
/// column is left out.
fn columns(head: &[&str], rows: Vec<Vec<String>>) -> String {
    let mut lines = vec![String::new(); rows.len() + 1];
    for (index, heading) in head.iter().enumerate() {
        if rows.iter().all(|row| row[index].is_empty()) {
            continue;
        }
        let cells = || {
            [heading.trim_start_matches('>')].into_iter().chain(rows.iter().map(|row| &*row[index]))
        };
        let width = cells().map(|cell| cell.chars().count()).max().unwrap_or(0);
        for (line, cell) in lines.iter_mut().zip(cells()) {
            let _ = match heading.starts_with('>') {
                true => write!(line, "{cell:>width$}  "),
                false => write!(line, "{cell:width$}  "),
            };
        }
    }
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}
