//! The time that a scope takes on the host and on the Fabric. `docs/ownership.md` states the model.

use weftc_core::{Op, Traits};
use weftc_llvm as llvm;
use weftc_raise::emit::is_control;

use super::survey::{Kind, ScopeId, Survey, any_call};

/// Passing arguments, starting the Fabric, filling its pipelines and learning that it is done.
const LAUNCH: f64 = 200.0;
/// What each run of a loop costs the Fabric beyond its trips.
const LOOP_START: f64 = 4.0;
/// The host's time in a function whose body the program does not have.
const EXTERNAL_CALL: u32 = 50;
/// No Fabric holds more innermost loops.
const MOST_LOOPS: usize = 256;

/// The cycles that the host spends in each block, its parts aside.
pub(super) fn host_cycles(survey: &Survey) -> Vec<u32> {
    let cycles =
        |ops: &[Op]| ops.iter().map(|&op| latency(survey, op)).fold(0, u32::saturating_add);
    survey.blocks.iter().map(|block| cycles(&block.ops)).collect()
}

fn latency(survey: &Survey, op: Op) -> u32 {
    let ir = survey.ir();
    if let Some(call) = any_call(ir, op) {
        return if call.definition(ir, &survey.around).is_some() { 4 } else { EXTERNAL_CALL };
    }
    let def = op.def(ir);
    if def.has(Traits::CONSTANT) || llvm::is_annotation(ir, op) {
        return 0;
    }
    // The end of a loop's body steps, tests and branches.
    if is_control(ir, op) || def.has(Traits::TERMINATOR) {
        return 2;
    }
    match def.name.rsplit('.').next().unwrap_or_default() {
        "load" | "mul" | "muli" => 2,
        "addf" | "subf" | "mulf" | "fadd" | "fsub" | "fmul" => 3,
        "fma" | "fmuladd" => 4,
        name if name.contains("div") || name.contains("rem") || name == "sqrt" => 12,
        _ => 1,
    }
}

pub(super) struct Model<'a> {
    survey: &'a Survey,
    /// How often each block runs.
    runs: Vec<f64>,
    /// The cycles of all runs of each scope on the host, with its parts.
    pub host: Vec<f64>,
    /// The cycles per trip of each loop, as last mapped. Until then, the best that can be.
    intervals: Vec<f64>,
}

impl<'a> Model<'a> {
    pub(super) fn new(survey: &'a Survey, runs: Vec<f64>) -> Self {
        let intervals = vec![1.0; survey.scopes.len()];
        let mut model = Self { survey, runs, host: Vec::new(), intervals };
        let cycles = host_cycles(survey);
        model.host = model.with_parts(|id| {
            let blocks = survey.scopes[id].blocks.iter();
            blocks.map(|&block| model.runs[block] * f64::from(cycles[block])).sum()
        });
        model
    }

    pub(super) fn entries(&self, id: ScopeId) -> f64 {
        self.runs[self.survey.scopes[id].entry]
    }

    /// Each part of a scope, with the fraction of that part's runs that the scope accounts for.
    pub(super) fn shares(&self, id: ScopeId) -> impl Iterator<Item = (ScopeId, f64)> {
        let parts = self.survey.scopes[id].parts.iter().filter(|part| self.runs[part.block] > 0.0);
        parts.map(|part| {
            let runs = self.runs[part.block];
            (part.scope, runs / self.entries(part.scope).max(runs))
        })
    }

    /// For each scope, `own` summed over it and all that it runs.
    fn with_parts(&self, own: impl Fn(ScopeId) -> f64) -> Vec<f64> {
        let mut totals = vec![0.0; self.survey.scopes.len()];
        for &id in &self.survey.order {
            let parts: f64 = self.shares(id).map(|(part, share)| share * totals[part]).sum();
            totals[id] = own(id) + parts;
        }
        totals
    }

    /// The cycles of all runs of each scope as a kernel, launches included.
    pub(super) fn fabric(&self) -> Vec<f64> {
        let busy = self.with_parts(|id| match &self.survey.scopes[id] {
            scope if scope.kind == Kind::Loop => {
                self.runs[scope.blocks[0]] * self.intervals[id] + self.entries(id) * LOOP_START
            }
            _ => 0.0,
        });
        (0..).zip(busy).map(|(id, busy)| busy + self.entries(id) * LAUNCH).collect()
    }

    /// Takes in the cycles per trip of the innermost loops of a scope's mapping.
    pub(super) fn learn(&mut self, id: ScopeId, mapped: &[u64]) {
        let mut loops = Vec::new();
        self.innermost_loops(id, &mut loops);
        // Preparing a kernel may add or remove loops, and then only the worst is known to hold.
        let worst = mapped.iter().copied().max().unwrap_or(1);
        for (index, &own) in loops.iter().enumerate() {
            let interval = if loops.len() == mapped.len() { mapped[index] } else { worst };
            self.intervals[own] = interval as f64;
        }
    }

    fn innermost_loops(&self, id: ScopeId, found: &mut Vec<ScopeId>) {
        let (scopes, before) = (&self.survey.scopes, found.len());
        for part in scopes[id].parts.iter().filter(|part| scopes[part.scope].has_loop) {
            if found.len() < MOST_LOOPS {
                self.innermost_loops(part.scope, found);
            }
        }
        if found.len() == before && scopes[id].kind == Kind::Loop {
            found.push(id);
        }
    }
}
