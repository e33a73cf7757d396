//! Assembling and running a sequence of passes and generators.

mod anchor;
mod syntax;

use std::{fmt, str::FromStr};

use weftc_core::{Diagnostic, Loc, OpDef, Program, Result, verify};

pub use syntax::quote;

use crate::{
    Candidate, Context, Decision, Dropped, Generator, Offspring, Options, Pass, Role, StepDef,
};

#[derive(Default)]
pub struct Pipeline {
    steps: Vec<Step>,
}

/// A pass or generator with its options.
pub struct Step {
    def: &'static StepDef,
    options: Options,
    action: Action,
    /// The kind of top-level op that it is confined to.
    anchor: Option<&'static OpDef>,
}

enum Action {
    Pass(Box<dyn Pass>),
    Generator(Box<dyn Generator>),
}

/// What a pipeline ends with. Both lists are in canonical order.
#[non_exhaustive]
pub struct Outcome {
    pub candidates: Vec<Candidate>,
    pub dropped: Vec<Dropped>,
}

/// What flows between steps. A program is edited in place until the first generator needs it frozen.
pub enum State {
    Program(Box<Program>),
    Candidates(Outcome),
}

impl Pipeline {
    pub fn parse(text: &str) -> Result<Self> {
        syntax::parse_pipeline(text).map(|steps| Self { steps })
    }

    pub fn push(&mut self, step: Step) {
        self.steps.push(step);
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Refuses a pipeline whose candidates would reach the Fabric without passing the gate last.
    pub fn require_gate(&self) -> Result<()> {
        let is_gate = |def: &StepDef| matches!(def.role, Role::Gate(_));
        if self.steps.last().is_some_and(|step| is_gate(step.def)) {
            return Ok(());
        }
        let error = Diagnostic::error(Loc::Unknown, "the pipeline does not end with the gate");
        Err(match StepDef::all().into_iter().find(|def| is_gate(def)) {
            Some(gate) => error.with_help(format!("make `{}` its last step", gate.name)),
            None => error,
        })
    }

    /// Runs every step on a verified program.
    pub fn run(&self, program: Program, context: &Context) -> Result<Outcome> {
        self.run_along(program, context, None)
    }

    /// Rebuilds the candidate that `decisions` led to, and makes none of its siblings.
    pub fn replay(
        &self,
        program: Program,
        context: &Context,
        decisions: &[Decision],
    ) -> Result<Candidate> {
        let outcome = self.run_along(program, context, Some(decisions))?;
        let found = outcome.candidates.into_iter().find(|c| c.decisions().eq(decisions));
        found.ok_or_else(|| {
            let message = format!("`{self}` gives no candidate with the decisions {decisions:?}");
            let causes = outcome.dropped.iter().flat_map(|dropped| &dropped.diagnostics);
            causes.fold(Diagnostic::error(Loc::Unknown, message), |error, cause| {
                error.with_note(cause.loc(), cause.message())
            })
        })
    }

    fn run_along(
        &self,
        program: Program,
        context: &Context,
        replayed: Option<&[Decision]>,
    ) -> Result<Outcome> {
        let run = |state, step: &Step| step.run_along(state, context, replayed);
        self.steps.iter().try_fold(State::from(program), run).map(State::into_outcome)
    }
}

impl Step {
    /// The registered step `name`, with `options` spelt as between the braces of a pipeline string.
    pub fn parse(name: &str, options: &str) -> Result<Self> {
        let def = StepDef::lookup(name)?;
        Self::with_options(def, name, syntax::parse_options(def, options)?)
    }

    fn with_options(def: &'static StepDef, spelling: &str, options: Options) -> Result<Self> {
        options.check_required(def, spelling)?;
        let action = match def.role {
            Role::Pass(make) => Action::Pass(make(&options)),
            Role::Generator(make) | Role::Gate(make) => Action::Generator(make(&options)),
        };
        Ok(Self { def, options, action, anchor: None })
    }

    pub fn def(&self) -> &'static StepDef {
        self.def
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Runs this step alone, for a caller that looks at what lies between steps.
    pub fn run(&self, state: State, context: &Context) -> Result<State> {
        self.run_along(state, context, None)
    }

    /// The children that this generator makes of `parent`, by the decisions that `sieve` accepts.
    /// The others cost no edit.
    pub fn children(
        &self,
        parent: &Candidate,
        context: &Context,
        mut sieve: impl FnMut(&Decision) -> bool,
    ) -> Result<Outcome> {
        let mut dropped = Vec::new();
        let mut out = Offspring::new(self.def.name, None, &mut dropped).sifted(&mut sieve);
        if let Action::Generator(generator) = &self.action {
            generator.generate(parent, context, &mut out).map_err(|error| self.blame(error))?;
        }
        let mut candidates = out.into_candidates();
        candidates.retain(|child| child.identity() != parent.identity());
        Ok(Outcome { candidates, dropped })
    }

    fn run_along(
        &self,
        state: State,
        context: &Context,
        replayed: Option<&[Decision]>,
    ) -> Result<State> {
        let result = match (&self.action, state) {
            (Action::Pass(pass), State::Program(mut program)) => pass
                .run(&mut program, context)
                .and_then(|()| {
                    verify(&program.ir, *program.module).map_err(Diagnostic::into_internal)
                })
                .map(|()| State::Program(program)),
            (_, state) => {
                self.expand(state.into_outcome(), context, replayed).map(State::Candidates)
            }
        };
        result.map_err(|error| self.blame(error))
    }

    fn blame(&self, error: Diagnostic) -> Diagnostic {
        match error.severity() {
            weftc_core::Severity::Internal => error.with_note(Loc::Unknown, format!("in `{self}`")),
            _ => error,
        }
    }

    fn expand(
        &self,
        Outcome { candidates, mut dropped }: Outcome,
        context: &Context,
        replayed: Option<&[Decision]>,
    ) -> Result<Outcome> {
        let mut out = Offspring::new(self.def.name, replayed, &mut dropped);
        for parent in &candidates {
            match &self.action {
                Action::Generator(generator) => generator.generate(parent, context, &mut out)?,
                Action::Pass(pass) => {
                    let mut draft = parent.edit(|_| true);
                    pass.run(&mut draft.program, context)?;
                    out.emit(draft.finalize(None)?);
                }
            }
        }
        Ok(Outcome { candidates: out.into_candidates(), dropped })
    }
}

impl Outcome {
    pub fn new(candidates: Vec<Candidate>, dropped: Vec<Dropped>) -> Self {
        Self { candidates, dropped }
    }
}

impl State {
    pub fn into_outcome(self) -> Outcome {
        match self {
            Self::Program(program) => {
                Outcome { candidates: vec![Candidate::of_verified(&program)], dropped: Vec::new() }
            }
            Self::Candidates(outcome) => outcome,
        }
    }
}

/// The program must have been verified.
impl From<Program> for State {
    fn from(program: Program) -> Self {
        Self::Program(Box::new(program))
    }
}

impl FromStr for Pipeline {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text)
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let step = format_args!("{}{}", self.def.name, self.options);
        match self.anchor {
            Some(anchor) => write!(f, "{}({step})", anchor.name),
            None => f.write_fmt(step),
        }
    }
}

/// A string that [`Pipeline::parse`] reads back.
impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.steps.iter().map(Step::to_string).collect::<Vec<_>>().join(","))
    }
}
