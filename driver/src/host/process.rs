//! Building and starting the host program.

use std::{
    ffi::{OsStr, OsString},
    io,
    os::{
        fd::{AsRawFd, RawFd},
        unix::{net::UnixStream, process::CommandExt},
    },
    process::{Child, Command, ExitStatus, Stdio},
};

use anyhow::{Context, Result};
use weftc_core::Program;

use super::link::{Link, PAGE};
use crate::{
    cli::RUN_FAILED,
    frontend::tool::{CLANG, FLANG},
    temporary::Scratch,
};

/// The program's end of the socket: above the files that it will open, and below any usual limit.
const SOCKET: RawFd = 251;

pub(super) struct Executable(Scratch);

/// The running program. Dropping this stops it.
pub(super) struct Process(Child);

impl Executable {
    /// Links the program with `runtime`, which is C.
    pub(super) fn build(
        program: &Program,
        runtime: &str,
        flags: &[String],
        libraries: &[OsString],
    ) -> Result<Self> {
        let scratch = Scratch::new()?;
        let path = |name| scratch.path().join(name);
        scratch.write("host.ll", weftc_ll::write(program)?)?;
        scratch.write("runtime.c", runtime)?;

        let symbols = program.symbols();
        let mentions = |prefixes: &[&str]| {
            symbols.keys().any(|symbol| prefixes.iter().any(|it| symbol.starts_with(it)))
        };
        let is_cxx = mentions(&["_Z", "__cxa_", "__gxx_"]);
        let task = "build the host program";

        let mut command = CLANG.command()?;
        command.args(is_cxx.then_some("--driver-mode=g++"));
        command.args(["-O1", "-ffp-contract=off", "-pthread"]).args(flags);
        command.arg(format!("-DWEFT_SOCKET={SOCKET}")).arg(format!("-DWEFT_PAGE={PAGE}"));
        command.arg(format!("-DWEFT_FAILURE={RUN_FAILED}"));
        command.arg(path("host.ll")).args(["-x", "c"]).arg(path("runtime.c"));
        // Only flang knows where its runtime is, and it compiles no C.
        let linker = if mentions(&["_Fortran", "_Q"]) {
            CLANG.run(
                command.args(["-c", "-working-directory"]).arg(scratch.path()),
                &scratch,
                task,
            )?;
            command = FLANG.command()?;
            command.arg("-pthread").args(flags.iter().filter(|flag| flag.starts_with("-Wl,")));
            command.args([path("host.o"), path("runtime.o")]).args(is_cxx.then_some("-lstdc++"));
            &FLANG
        } else {
            &CLANG
        };
        for library in libraries {
            // On its own, a name that starts with `@` would be a file of flags.
            command.arg([OsStr::new("-l"), library].join(OsStr::new("")));
        }
        linker.run(command.args(["-lm", "-o"]).arg(path("host")), &scratch, task)?;
        Ok(Self(scratch))
    }

    /// Starts the program, and removes its files.
    pub(super) fn start(
        self,
        name: &OsStr,
        arguments: &[OsString],
        [stdin, stdout, stderr]: [Stdio; 3],
    ) -> Result<(Process, Link)> {
        let (own_end, its_end) = UnixStream::pair()?;
        let mut command = Command::new(self.0.path().join("host"));
        command.arg0(name).args(arguments).stdin(stdin).stdout(stdout).stderr(stderr);
        hand_over(&mut command, its_end.as_raw_fd());
        let child = command
            .spawn()
            .context("cannot start the host program (TMPDIR chooses where it is built)")?;
        Ok((Process(child), Link(own_end)))
    }
}

/// Makes `socket` the child's [`SOCKET`], and ties the child's life to Weft's.
#[allow(unsafe_code)]
fn hand_over(command: &mut Command, socket: RawFd) {
    // SAFETY: between fork and exec, this makes only system calls that are async-signal-safe.
    unsafe {
        command.pre_exec(move || {
            #[cfg(target_os = "linux")]
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            if libc::dup2(socket, SOCKET) < 0 || libc::fcntl(SOCKET, libc::F_SETFD, 0) < 0 {
                return Err(io::Error::last_os_error());
            }
            Ok(())
        });
    }
}

impl Process {
    pub(super) fn wait(mut self) -> io::Result<ExitStatus> {
        self.0.wait()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Both do nothing if the program has been waited for.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
