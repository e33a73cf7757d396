//! What calls the kernels: the program's `main`, or one function with arguments from flags.

use std::{
    ffi::OsString,
    path::Path,
    process::{ExitStatus, Stdio},
};

use anyhow::Result;
use clap::builder::NonEmptyStringValueParser;
use weftc_core::{Name, eval::Memory};
use weftc_execution_shape::Shape;

use super::{
    entry::Entry,
    level::{Call, Returned},
};
use crate::{
    frontend::Inputs,
    host::HostProgram,
    job::Job,
    output,
    summary::timed,
    target::{self, Target},
};

/// Makes one call, against the caller's memory.
pub(crate) type Callee<'a> = dyn FnMut(Call, &mut dyn Memory) -> weftc_core::Result<Returned> + 'a;

#[derive(clap::Args)]
#[group(id = "caller")]
pub(crate) struct Flags {
    /// Stop a launch that takes more cycles than this [default: 100000000, and a tenth of that on rtl]
    #[arg(long, value_name = "N")]
    pub max_cycles: Option<u64>,
    /// Call this function instead of `main`; it is the kernel unless --kernel names another
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub entry: Option<String>,
    /// The entry's next argument: a number such as 3 or 1.5+2j, or an array for a pointer or memref
    #[arg(
        long = "arg",
        value_name = "VALUE|FILE.npy",
        requires = "entry",
        allow_hyphen_values = true
    )]
    values: Vec<OsString>,
    /// The arguments of the program's `main`
    #[arg(last = true, value_name = "PROGRAM ARGS", conflicts_with = "entry")]
    pub arguments: Vec<OsString>,
}

pub(crate) struct Caller {
    /// The functions that it calls, by the index that a [`Call`] gives.
    pub functions: Vec<Name>,
    kind: Kind,
}

enum Kind {
    Entry(Box<Entry>),
    Host { program: HostProgram, name: OsString, arguments: Vec<OsString> },
}

/// What becomes of the caller's results and stdout.
#[derive(Clone, Copy)]
pub(crate) enum Output<'a> {
    /// An entry's arrays also go to the folder, if there is one.
    Shown(Option<&'a Path>),
    Discarded,
}

impl Caller {
    pub(crate) fn new(
        flags: &Flags,
        inputs: &Inputs,
        target: &Target,
        job: &mut Job,
    ) -> Result<Self> {
        let Job { source, kernels, .. } = &*job;
        if let Some(name) = &flags.entry {
            let symbol = target::find_function(source, name)?;
            let entry = Box::new(Entry::new(source, name, symbol, &flags.values)?);
            return Ok(Self { functions: vec![symbol], kind: Kind::Entry(entry) });
        }
        let shape = target.shape.unwrap_or(Shape::Split);
        let functions = kernels.iter().map(|kernel| kernel.symbol).collect();
        let (program, kernels) = (job.copy_source()?, &job.kernels);
        let build = || HostProgram::build(program, kernels, shape, &inputs.libraries);
        let kind = Kind::Host {
            program: timed(&mut job.seconds.frontend, build)?,
            name: inputs.program_name().to_owned(),
            arguments: flags.arguments.clone(),
        };
        Ok(Self { functions, kind })
    }

    pub(crate) fn run(self, callee: &mut Callee, output: Output) -> Result<ExitStatus> {
        match self.kind {
            Kind::Entry(entry) => {
                let (text, files) = entry.run(callee)?;
                if let Output::Shown(folder) = output {
                    folder.map_or(Ok(()), |folder| output::write_folder(folder, &files))?;
                    output::print(&text)?;
                }
                Ok(ExitStatus::default())
            }
            Kind::Host { program, name, arguments } => {
                let stdout = match output {
                    Output::Shown(_) => Stdio::inherit(),
                    Output::Discarded => Stdio::null(),
                };
                let launch =
                    &mut |call: Call, memory: &mut dyn Memory| Ok(callee(call, memory)?.results);
                program.run(&name, &arguments, stdout, launch)
            }
        }
    }
}
