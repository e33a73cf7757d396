//! The host program: native code in a process of its own, whose kernels are calls to Weft.

mod link;
mod process;
mod profile;

use std::{
    ffi::{OsStr, OsString},
    io,
    process::{ExitStatus, Stdio},
};

use anyhow::{Context, Result, ensure};
use weftc_core::{Diagnostic, Loc, Program, eval::Memory};
use weftc_execution_shape::Shape;
use weftc_host::Frame;

use link::{HostMemory, Link};
use process::Executable;
pub(crate) use profile::{Profiled, profile};

use crate::{function::Function, run::Call, target::Kernel};

/// Runs a kernel, and gives its results.
type Launcher<'a> = dyn FnMut(Call, &mut dyn Memory) -> weftc_core::Result<Vec<u64>> + 'a;

pub(crate) struct HostProgram {
    executable: Executable,
    /// One for each kernel.
    frames: Vec<Frame>,
}

impl HostProgram {
    /// Compiles all of `program` but its kernels. Its multiply-adds take `shape`.
    pub(crate) fn build(
        mut program: Program,
        kernels: &[Kernel],
        shape: Shape,
        libraries: &[OsString],
    ) -> Result<Self> {
        ensure!(
            has_main(&program),
            "the input has no `main` that can run natively\n\
             help: call one function with `--entry NAME --arg ...`"
        );
        let symbols: Vec<_> = kernels.iter().map(|kernel| kernel.symbol).collect();
        let frames = weftc_host::prepare(&mut program, &symbols, shape)?;
        let (runtime, flags) = (include_str!("runtime.c"), ["-Wl,--wrap=main".to_owned()]);
        Ok(Self { executable: Executable::build(&program, runtime, &flags, libraries)?, frames })
    }

    /// Runs the program to its end. If a launch fails, the program is stopped.
    pub(crate) fn run(
        self,
        name: &OsStr,
        arguments: &[OsString],
        stdout: Stdio,
        launch: &mut Launcher,
    ) -> Result<ExitStatus> {
        let (process, mut link) =
            self.executable.start(name, arguments, [Stdio::inherit(), stdout, Stdio::inherit()])?;
        match serve(&mut link, &self.frames, launch) {
            // The program has ended, if perhaps in another thread than one that was launching.
            Err(error) if error.downcast_ref::<io::Error>().is_some_and(link::is_hang_up) => {
                Ok(process.wait()?)
            }
            Err(error) => {
                // Were the link closed first, the program would complain of that.
                drop(process);
                Err(error)
            }
        }
    }
}

pub(crate) fn has_main(program: &Program) -> bool {
    let main = program.symbols().into_iter().find(|(symbol, _)| &**symbol == "main");
    main.is_some_and(|(_, op)| Function::defined_by(&program.ir, op).is_some())
}

/// Serves launches until one fails or the link closes.
fn serve(
    link: &mut Link,
    frames: &[Frame],
    launch: &mut Launcher,
) -> Result<std::convert::Infallible> {
    loop {
        let function = link.next_kernel()?;
        let frame = frames.get(function).context("the program wrote to Weft's file descriptor")?;
        let mut bytes = vec![0; frame.size()];
        link.receive(&mut bytes)?;
        let globals = &|symbol| {
            let unknown =
                || Diagnostic::internal(Loc::Unknown, format!("the host did not locate @{symbol}"));
            frame.address_of(symbol, &bytes).ok_or_else(unknown)
        };
        let mut memory = HostMemory::new(link);
        let results =
            launch(Call { function, arguments: &frame.arguments(&bytes), globals }, &mut memory);
        memory.check_link()?;
        if results.is_err() {
            // A kernel that outlives its program is not to blame.
            memory.check_program()?;
        }
        frame.put_results(&results?, &mut bytes);
        memory.finish(&bytes)?;
    }
}
