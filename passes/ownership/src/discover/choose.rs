//! Chooses the scopes that together save the most time, and maps as few as it can to be sure.
//!
//! A scope that has not been tried is taken to be as fast as is known to be possible. The best set
//! is found under that belief, its new members are tried, and so on until it has none.

use weftc_core::{Result, Set};

use super::{
    model::Model,
    survey::{Kind, ScopeId, Survey},
};

/// The most scopes that are prepared and mapped.
const MAX_TRIALS: usize = 64;
/// A kernel must save this part of the whole program's time.
const LEAST_SAVING: f64 = 0.001;
/// A scope is split into smaller kernels only if they save this many times as much.
const MARGIN: f64 = 1.0625;

/// What came of mapping a scope.
pub(super) enum Trial {
    /// The cycles per trip of each innermost loop.
    Mapped(Vec<u64>),
    Failed,
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Untried,
    /// With its cycles on the Fabric.
    Mapped(f64),
    Blocked,
    Failed,
    OverBudget,
}

/// Why a scope stays on the host.
pub(super) enum Rejection {
    Blocked,
    Ranked(String),
}

pub(super) struct Verdict {
    /// In the order to apply them.
    pub chosen: Vec<ScopeId>,
    /// The loop nests on the host that no failed trial has explained.
    pub rejected: Vec<(ScopeId, Rejection)>,
}

pub(super) struct Chooser<'a> {
    survey: &'a Survey,
    model: Model<'a>,
    statuses: Vec<Status>,
}

/// The best set of scopes, by what is known so far.
struct Plan {
    /// Each comes before the scopes that it runs, and before those that precede it in its function.
    chosen: Vec<ScopeId>,
    /// The others that the host still runs.
    on_host: Vec<ScopeId>,
    /// The cycles of each scope on the Fabric.
    fabric: Vec<f64>,
}

impl<'a> Chooser<'a> {
    pub(super) fn new(
        survey: &'a Survey,
        model: Model<'a>,
        is_blocked: impl Iterator<Item = bool>,
    ) -> Self {
        let status = |is_blocked| if is_blocked { Status::Blocked } else { Status::Untried };
        Self { survey, model, statuses: is_blocked.map(status).collect() }
    }

    pub(super) fn choose(
        mut self,
        mut try_scope: impl FnMut(ScopeId) -> Result<Trial>,
    ) -> Result<Verdict> {
        for trials in 0.. {
            let plan = self.plan();
            let untried = plan.chosen.iter().filter(|&&id| self.statuses[id] == Status::Untried);
            let saving = |id: ScopeId| self.model.host[id] - plan.fabric[id];
            let Some(&id) = untried.max_by(|&&a, &&b| saving(a).total_cmp(&saving(b))) else {
                let rejected = plan.on_host.iter().filter_map(|&id| self.rejection(id, &plan));
                let rejected = rejected.collect();
                return Ok(Verdict { chosen: plan.chosen, rejected });
            };
            if trials == MAX_TRIALS {
                let untried = self.statuses.iter_mut().filter(|it| **it == Status::Untried);
                untried.for_each(|status| *status = Status::OverBudget);
                continue;
            }
            self.statuses[id] = match try_scope(id)? {
                Trial::Failed => Status::Failed,
                Trial::Mapped(intervals) => {
                    self.model.learn(id, &intervals);
                    Status::Mapped(self.model.fabric()[id])
                }
            };
        }
        unreachable!("the budget ends the trials")
    }

    fn plan(&self) -> Plan {
        let (order, model) = (&self.survey.order, &self.model);
        let mut fabric = model.fabric();
        let least = LEAST_SAVING * model.host.iter().copied().fold(0.0, f64::max);
        let (mut best, mut is_taken) = (vec![0.0; order.len()], vec![false; order.len()]);
        for &id in order {
            let status = self.statuses[id];
            if let Status::Mapped(cycles) = status {
                fabric[id] = cycles;
            }
            let whole = model.host[id] - fabric[id];
            let parts: f64 = model.shares(id).map(|(part, share)| share * best[part]).sum();
            let margin = if self.is_guard(id) { 1.0 / MARGIN } else { MARGIN };
            let has_failed = |(part, _): (ScopeId, f64)| self.statuses[part] == Status::Failed;
            let is_doomed = self.is_guard(id) && model.shares(id).any(has_failed);
            is_taken[id] = matches!(status, Status::Untried | Status::Mapped(_))
                && !is_doomed
                && whole > least
                && whole * margin >= parts;
            best[id] = if is_taken[id] { whole } else { parts };
        }

        // The fraction of each scope's runs that are inside kernels.
        let mut inside = vec![0.0; order.len()];
        let (mut chosen, mut on_host) = (Vec::new(), Vec::new());
        for &id in order.iter().rev().filter(|&&id| model.entries(id) > 0.0) {
            let outside = 1.0 - inside[id];
            if is_taken[id] && outside * best[id] > least {
                chosen.push(id);
                inside[id] = 1.0;
            } else if outside > LEAST_SAVING {
                on_host.push(id);
            }
            for (part, share) in model.shares(id) {
                inside[part] += share * inside[id];
            }
        }
        on_host.sort_unstable();
        Plan { chosen, on_host, fabric }
    }

    /// Whether a scope is a selection round just one nest, which then is the better name for both.
    fn is_guard(&self, id: ScopeId) -> bool {
        let scopes = &self.survey.scopes;
        let nests = scopes[id].parts.iter().filter(|part| scopes[part.scope].has_loop);
        scopes[id].kind == Kind::Selection && nests.count() == 1
    }

    fn rejection(&self, id: ScopeId, plan: &Plan) -> Option<(ScopeId, Rejection)> {
        let (host, fabric) = (self.model.host[id], plan.fabric[id]);
        let bound = match self.statuses[id] {
            Status::Failed => return None,
            Status::Mapped(_) => "",
            _ if !self.survey.scopes[id].has_loop || self.is_guard(id) => return None,
            Status::Blocked => return Some((id, Rejection::Blocked)),
            Status::Untried | Status::OverBudget => "at least ",
        };
        let verdict = if fabric >= host {
            "does not pay".to_owned()
        } else if self.statuses[id] == Status::OverBudget {
            format!("was not among the {MAX_TRIALS} scopes that were tried")
        } else if self.holds_any(id, &plan.chosen) {
            "saves less than the kernels in it".to_owned()
        } else {
            "saves too little of the program's time".to_owned()
        };
        let figures =
            format!("{bound}{fabric:.0} cycles with launches, against {host:.0} on the host");
        Some((id, Rejection::Ranked(format!("{verdict}: {figures}"))))
    }

    fn holds_any(&self, id: ScopeId, scopes: &[ScopeId]) -> bool {
        let mut reached = Set::from_iter([id]);
        let mut next = 0;
        while let Some(&scope) = reached.get_index(next) {
            reached.extend(self.survey.scopes[scope].parts.iter().map(|part| part.scope));
            next += 1;
        }
        scopes.iter().any(|scope| reached.contains(scope))
    }
}
