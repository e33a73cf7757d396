//! What `run`, `compile` and `explore` all start with: the program, read, and its kernels.

use std::{ffi::OsString, sync::Arc};

use anyhow::{Result, ensure};
use weftc_core::{Name, Program};
use weftc_execution_shape::Shape;
use weftc_ownership::{Discovered, Profile, Settled};
use weftc_passes::{Candidate, Context, State};

use crate::{
    compile::Compilation,
    frontend::{Inputs, Text},
    host::{self, Profiled},
    summary::{Seconds, timed},
    target::{Kernel, OWNERSHIP, Target},
};

pub(crate) struct Job {
    text: Text,
    /// What `--on source` interprets. Each kernel is one of its functions.
    pub source: Program,
    pub kernels: Vec<Kernel>,
    pub seconds: Seconds,
    /// What ranks the scopes, or why there is nothing; `None` if no run was asked for.
    profile: Option<Result<Arc<Profile>, &'static str>>,
    /// The first candidate whose kernels Ownership found. They then hold for every Fabric.
    settled: Option<Candidate>,
}

impl Job {
    pub(crate) fn read(inputs: &Inputs, target: &Target, entry: Option<&String>) -> Result<Self> {
        let mut seconds = Seconds::default();
        let text = timed(&mut seconds.frontend, || inputs.translate(&target.kernels, entry))?;
        let source = timed(&mut seconds.frontend, || text.read())?;
        ensure!(
            source.module.attr(&source.ir, "llzk.main").is_none(),
            "this is a circuit, not a program\nhelp: `weftc witness` computes its outputs, also on the Fabric"
        );
        let kernels = target.find_kernels(&source)?;
        Ok(Self { text, source, kernels, seconds, profile: None, settled: None })
    }

    /// Runs the program once to see where its time goes, if kernels are to be found.
    pub(crate) fn profile(
        &mut self,
        inputs: &Inputs,
        target: &Target,
        arguments: &[OsString],
    ) -> Result<()> {
        if !target.finds_kernels() {
            return Ok(());
        }
        let run = || -> Result<Profiled> {
            let context = Context::new().with_shared(target.fabric.clone());
            let steps = target.pipeline.steps().iter();
            let mut before = steps.take_while(|step| step.def().name != OWNERSHIP);
            let state = State::from(self.text.read()?);
            let State::Program(program) =
                before.try_fold(state, |it, step| step.run(it, &context))?
            else {
                return Ok(Err("a generator comes before `ownership`"));
            };
            let shape = target.shape.unwrap_or(Shape::Split);
            host::profile(*program, shape, &inputs.libraries, inputs.program_name(), arguments)
        };
        self.profile = Some(timed(&mut self.seconds.frontend, run)?.map(Arc::new));
        Ok(())
    }

    /// A copy of [`Self::source`].
    pub(crate) fn copy_source(&self) -> weftc_core::Result<Program> {
        match self.settled.as_ref().map(Discovered::of).transpose()?.flatten() {
            Some(found) => Ok(found.program),
            None => self.text.read(),
        }
    }

    /// How the kernels were found, for the summary.
    fn basis(&self) -> String {
        match self.profile {
            Some(Ok(_)) => "ranked scopes by a profiling run".to_owned(),
            Some(Err(why)) => format!("ranked scopes by a static estimate, as {why}"),
            None => "ranked scopes by a static estimate".to_owned(),
        }
    }

    pub(crate) fn compile<'t>(
        &mut self,
        target: &'t Target,
    ) -> weftc_core::Result<Compilation<'t>> {
        let mut context = Context::new();
        if let Some(Ok(profile)) = &self.profile {
            context = context.with_shared(profile.clone());
        }
        if let Some(settled) = &self.settled {
            context = context.with(Settled(settled.decisions().cloned().collect()));
        }
        let basis = target.finds_kernels().then(|| self.basis());
        let Self { text, source, kernels, seconds, settled, .. } = self;
        let kernels_of = |selected: &Candidate| {
            if let Some(found) = Discovered::of(selected)? {
                let kernel =
                    |&(name, symbol): &(Name, Name)| Kernel { name: name.to_string(), symbol };
                (*source, *kernels) = (found.program, found.kernels.iter().map(kernel).collect());
            }
            if target.kernels.is_empty() {
                settled.get_or_insert_with(|| selected.clone());
            }
            Ok(kernels.clone())
        };
        let compile = || Compilation::of(text.read()?, target, context, kernels_of);
        Ok(Compilation { basis, ..timed(&mut seconds.compile, compile)? })
    }
}
