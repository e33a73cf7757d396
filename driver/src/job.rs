//! What `run`, `compile` and `explore` all start with: the program, read, and its kernels.

use anyhow::Result;
use weftc_core::Program;

use crate::{
    compile::Compilation,
    frontend::{Inputs, Text},
    report::{Seconds, timed},
    target::{Kernel, Target},
};

pub(crate) struct Job {
    pub text: Text,
    /// What `--on source` interprets. Each kernel is one of its functions.
    pub source: Program,
    pub kernels: Vec<Kernel>,
    pub seconds: Seconds,
}

impl Job {
    pub(crate) fn read(inputs: &Inputs, target: &Target, entry: Option<&String>) -> Result<Self> {
        let mut seconds = Seconds::default();
        let text = timed(&mut seconds.frontend, || inputs.translate(&target.kernels, entry))?;
        let source = timed(&mut seconds.frontend, || text.read())?;
        let kernels = target.find_kernels(&source)?;
        Ok(Self { text, source, kernels, seconds })
    }

    pub(crate) fn compile<'t>(
        &mut self,
        target: &'t Target,
    ) -> weftc_core::Result<Compilation<'t>> {
        let Self { text, kernels, seconds, .. } = self;
        timed(&mut seconds.compile, || Compilation::of(text.read()?, target, kernels))
    }
}
