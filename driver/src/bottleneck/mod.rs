//! What limits each loop and each kernel, in words. The mapper's timing model finds it.

mod chain;
mod lanes;
mod names;
mod order;

use std::cmp::Reverse;

use weftc_cycle_sim::Activity;
use weftc_fabric_model::Fabric;
use weftc_mapper::{Count, Estimator, Limit, Pace, Paces, Step};

use self::{
    lanes::Lanes,
    names::{Names, cycles},
};
use crate::{
    compile::{Build, MappedGraph},
    summary::count,
};

/// The trips of a source loop whose count is neither constant nor measured.
const LONG_LOOP: u64 = 256;
/// The words own up to it if a run took this many times the model's cycles, or the model the run's.
const MISFIT: f64 = 1.2;
/// A smaller difference in a launch is not worth that.
const SLACK: f64 = 8.0;

/// One loop, and why it is no faster.
pub(crate) struct Finding {
    pub pace: Pace,
    pub lanes: Lanes,
    /// A sentence, with no capital and no full stop. It ends with the words of `reason`.
    pub words: String,
    pub reason: Reason,
}

pub(crate) struct Reason {
    pub kind: &'static str,
    pub words: String,
    /// What might lift the limit.
    pub advice: Option<&'static str>,
}

/// All that there is to say of one graph.
pub(crate) struct Account<'a> {
    pub graph: &'a MappedGraph,
    /// What the cycle simulator has counted, if it ran.
    pub activity: Option<&'a Activity>,
    /// Those of all launches, or the model's for one if none was counted.
    pub cycles: u64,
    pub headline: String,
    /// The longest chain of a launch, if that is the bottleneck and no loop is.
    pub chain: Option<Vec<Step>>,
    /// The costliest first.
    pub loops: Vec<Finding>,
}

impl Account<'_> {
    pub(crate) fn measured(&self) -> Option<&Activity> {
        self.activity.filter(|activity| activity.launches > 0)
    }
}

/// One for each graph of the build, as `activities` has.
pub(crate) fn accounts<'a>(
    build: &'a Build,
    activities: Option<&'a [Activity]>,
) -> Vec<Account<'a>> {
    let account = |(index, graph)| {
        let activity = activities.map(|all| &all[index]);
        let study = Study::of(build.fabric, graph, activity);
        Account {
            graph,
            activity,
            cycles: study.measured.map_or(study.paces.launch.round() as u64, |it| it.cycles),
            headline: study.headline(),
            chain: study.decisive_loop().is_none().then(|| study.paces.longest_chain.clone()),
            loops: study.ranked().into_iter().map(|pace| study.finding(pace)).collect(),
        }
    };
    build.graphs.iter().enumerate().map(account).collect()
}

/// The bottleneck of a kernel's costliest graph. `None` if a run never launched the kernel.
pub(crate) fn headline<'a>(accounts: &'a [Account], kernel: usize) -> Option<&'a str> {
    let counts = |account: &&Account| match account.activity {
        Some(activity) => activity.launches > 0,
        None => !account.graph.is_fallback,
    };
    let own = accounts.iter().filter(|account| account.graph.kernel == kernel).filter(counts);
    own.min_by_key(|account| Reverse(account.cycles)).map(|account| &*account.headline)
}

struct Study<'a> {
    fabric: &'a Fabric,
    graph: &'a MappedGraph,
    names: Names<'a>,
    measured: Option<&'a Activity>,
    paces: Paces,
    /// The headers of the loops whose trips are a guess.
    guessed: Vec<usize>,
}

impl<'a> Study<'a> {
    fn of(fabric: &'a Fabric, graph: &'a MappedGraph, measured: Option<&'a Activity>) -> Self {
        let measured = measured.filter(|activity| activity.launches > 0);
        let estimator = Estimator::mapped(fabric, &graph.netlist, &graph.mapping);
        let paces = match measured {
            Some(activity) => estimator.counted_paces(activity.launches, &|actor| {
                let own = activity.unit(graph.mapping.units[actor]);
                Count { firings: own.firings, grants: own.grants, conflicts: own.conflicts }
            }),
            None => estimator.expected_paces(LONG_LOOP),
        };
        let unknown = estimator.loops().zip(&paces.loops).filter(|(own, _)| own.trips.is_none());
        let guessed = unknown.filter(|_| measured.is_none()).map(|(_, it)| it.header).collect();
        Self { fabric, graph, names: Names::of(&graph.netlist), measured, paces, guessed }
    }

    fn ranked(&self) -> Vec<&Pace> {
        let mut loops: Vec<_> = self.paces.loops.iter().collect();
        loops.sort_by_key(|pace| Reverse(pace.cycles));
        loops
    }

    fn launches(&self) -> f64 {
        self.measured.map_or(1, |activity| activity.launches) as f64
    }

    /// The mean cycles of a launch.
    fn launch(&self) -> f64 {
        self.measured.map_or(self.paces.launch, |it| it.cycles as f64 / self.launches())
    }

    /// Those that go to no iteration. A launch that skips a loop does not wait for its pipeline,
    /// which mean trips hide from the model.
    fn latency(&self) -> f64 {
        (self.paces.latency + (self.launch() - self.paces.launch).min(0.0)).max(0.0)
    }

    /// The costliest loop, unless filling the pipelines costs more.
    fn decisive_loop(&self) -> Option<&Pace> {
        let costliest = self.ranked().first().copied();
        costliest.filter(|pace| pace.cycles as f64 >= self.latency() * self.launches())
    }

    fn headline(&self) -> String {
        let (launch, model) = (self.launch(), self.paces.launch);
        let words =
            self.decisive_loop().map_or_else(|| self.of_chain(), |it| self.finding(it).words);
        if launch.max(model) <= launch.min(model) * MISFIT + SLACK {
            return words;
        }
        let side = if launch > model { "more" } else { "fewer" };
        let percent = (launch - model).abs() / model * 100.0;
        format!("{words}; the run took {percent:.0}% {side} cycles than such limits add up to")
    }

    fn of_chain(&self) -> String {
        let Paces { longest_chain, loops, launch: model, .. } = &self.paces;
        if longest_chain.is_empty() {
            return "a launch has nothing to compute".to_owned();
        }
        let mean = if self.launches() > 1.0 { " on average" } else { "" };
        let launch = cycles(self.launch()) + mean;
        let cost = match loops.is_empty() {
            true => format!("it has no loop, and a launch takes {launch}"),
            false => format!(
                "its loops are short, and a launch takes {launch}, {:.0}% of them to fill pipelines",
                self.latency() / self.launch().max(1.0) * 100.0
            ),
        };
        let basis = if (self.launch() - model).abs() < 1.0 { "" } else { ", by estimate," };
        format!(
            "{cost}: the longest chain{basis} is {}",
            chain::describe(&self.names, longest_chain, None)
        )
    }

    fn finding(&self, pace: &Pace) -> Finding {
        let lanes = Lanes::of(&self.names, &self.paces.loops, pace.header);
        let mut subject = self.names.looping(pace.header);
        if lanes.copies > 1 {
            subject += &format!(", one of {} copies,", lanes.copies);
        }
        if pace.iterations == 0 {
            let reason =
                Reason { kind: "nothing", words: "makes no iteration".into(), advice: None };
            return Finding {
                pace: pace.clone(),
                lanes,
                words: format!("{subject} {}", reason.words),
                reason,
            };
        }
        let per = match lanes.width {
            1 => "an iteration".to_owned(),
            width => format!("for each group of {width} iterations"),
        };
        let is_guess = self.guessed.iter().any(|&inner| self.names.is_in(inner, pace.header));
        let guess = match is_guess {
            true => format!(" if loops of unknown length make {LONG_LOOP} trips"),
            false => String::new(),
        };
        let reason = self.reason(pace);
        let words =
            format!("{subject} takes {} {per}{guess}: {}", cycles(pace.interval), reason.words);
        Finding { pace: pace.clone(), lanes, words, reason }
    }

    fn reason(&self, pace: &Pace) -> Reason {
        const WIDER: &str =
            "more iterations at once, which `--search full` or a larger Fabric may give";
        let names = &self.names;
        let (kind, words, advice) = match &pace.limit {
            Limit::Recurrence { steps, distance } => {
                let (words, advice) =
                    chain::recurrence(names, pace.header, steps, *distance, self.graph.is_fallback);
                ("recurrence", words, advice)
            }
            &Limit::Unit { actor, interval } => {
                let words =
                    format!("{} can start only once in {interval} cycles", names.definite(actor));
                ("unit", words, Some(WIDER))
            }
            Limit::Banks { ports } => {
                let advice =
                    "a Fabric with more banks, or strides that are odd numbers of 8-byte words";
                ("banks", self.at_banks(ports), Some(advice))
            }
            Limit::Buffers { edges } => {
                let words = match edges.first() {
                    Some(&[from, to]) => format!(
                        "the buffers from {} to {} fill up while it waits for its other operands",
                        names.definite(from),
                        names.definite(to)
                    ),
                    None => "its routes have too few buffers".to_owned(),
                };
                ("buffers", words, Some("a Fabric with more or deeper FIFOs"))
            }
            &Limit::InnerLoop { header } => {
                let words =
                    format!("each runs {}, and takes a cycle to end it", names.looping(header));
                ("inner loop", words, None)
            }
            _ => ("nothing", "nothing holds it back".to_owned(), Some(WIDER)),
        };
        Reason { kind, words, advice }
    }

    fn at_banks(&self, ports: &[usize]) -> String {
        let (banks, accesses) = (count(self.fabric.banks(), "bank"), ports.len());
        let Some((activity, &busiest)) = self.measured.zip(ports.first()) else {
            return match accesses {
                1 => format!("its access is expected to wait for the {banks}"),
                _ => format!("its {accesses} accesses are expected to compete for the {banks}"),
            };
        };
        let own = activity.unit(self.graph.mapping.units[busiest]);
        let port = self.names.definite(busiest);
        if own.grants.saturating_sub(own.firings) > own.conflicts {
            return format!("{port} straddles two words, and so takes two turns at the banks");
        }
        let wait = cycles(own.conflicts as f64 / own.firings.max(1) as f64);
        format!("accesses compete for the {banks}, and {port} waits {wait} for its bank on average")
    }
}
