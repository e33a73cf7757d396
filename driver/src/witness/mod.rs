//! `weftc witness`.

mod lowered;

use std::path::PathBuf;

use anyhow::{Result, bail};
use weftc_core::{Name, Program};
use weftc_witness::{Circuit, Difference, Evaluation, Options};

use crate::{
    frontend::Text,
    includes, input, output, rtl,
    run::Level,
    summary::{self, Stats, timed},
    target,
};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The circuit: an LLZK module with `llzk.main`
    #[arg(value_name = "FILE.llzk")]
    file: PathBuf,
    /// The arguments of the main struct's @compute: a JSON object keyed by `function.arg_name`
    #[arg(long, value_name = "FILE.json")]
    inputs: PathBuf,
    /// The level at which @compute runs; all but source need goldilocks or a prime below 2^31
    #[arg(long, value_enum, value_name = "LEVEL", default_value = "source")]
    on: Level,
    /// Evaluate @constrain too, and compare the other levels with source
    #[arg(long)]
    check: bool,
    /// The field of a felt that names none [default: the only field that the circuit names]
    #[arg(long, value_name = "NAME")]
    field: Option<String>,
    /// Stop after this many cycles; on source, an op takes about one [default: 1000000000 on source, else as for `run`]
    #[arg(long, value_name = "N")]
    max_cycles: Option<u64>,
    /// Search this folder for included files, after that of the including file
    #[arg(short = 'I', value_name = "DIR")]
    include_folders: Vec<PathBuf>,
    #[command(flatten)]
    rtl: rtl::Flags,
    #[command(flatten)]
    target: target::CircuitFlags,
}

impl Args {
    fn target(&self) -> target::Flags {
        self.target.widen()
    }

    /// A copy of the circuit, with its includes inlined.
    fn program(&self, text: &Text) -> weftc_core::Result<Program> {
        let mut program = text.read()?;
        includes::inline(&mut program, &self.file, &self.include_folders).map(|()| program)
    }

    pub(crate) fn execute(self) -> Result<()> {
        self.rtl.check(self.on)?;
        let mut frontend = 0.0;
        let text = timed(&mut frontend, || Text::mlir(&self.file))?;
        let program = timed(&mut frontend, || self.program(&text))?;
        let mut options = Options::default();
        options.field = self.field.as_deref().map(Name::new);
        options.max_steps = self.max_cycles.unwrap_or(options.max_steps);
        let mut circuit = timed(&mut frontend, || Circuit::new(&program, options))?;
        let json = input::Text::read(&self.inputs)?;
        let inputs = timed(&mut frontend, || circuit.read_inputs(json.name, json.bytes))?;

        let mut seconds = 0.0;
        let checked =
            self.check.then(|| timed(&mut seconds, || circuit.check(&inputs))).transpose()?;
        let (witness, mut stats) = match self.on {
            Level::Source => {
                let stats = Stats::new(self.on, &self.target().resolve(None)?, &[], None);
                match &checked {
                    Some(checked) => (checked.witness.clone(), stats),
                    None => (timed(&mut seconds, || circuit.compute(&inputs))?, stats),
                }
            }
            _ => lowered::compute(&self, self.program(&text)?, &inputs, circuit.unnamed_field())?,
        };
        if let Some(Evaluation { witness: expected, constraints, .. }) = &checked {
            if let Some(Difference { path, left, right, .. }) = expected.first_difference(&witness)
            {
                bail!("check failed: `{path}` is {left} on source, but {right} on {}", self.on);
            }
            let mut verdict =
                format!("check passed: {} held", summary::count(constraints, "constraint"));
            if self.on != Level::Source {
                verdict += &format!(", and source and {} agree", self.on);
            }
            stats.remarks.push(verdict);
        }
        stats.seconds.frontend += frontend;
        stats.seconds.simulate += seconds;
        stats.publish(&self.target())?;
        output::print(&format!("{witness}\n"))
    }
}
