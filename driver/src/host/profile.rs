//! One native run that counts what the program does, and that has no effect. `profile.c` is its runtime.

use std::{
    ffi::{OsStr, OsString},
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom},
    os::{
        fd::AsFd,
        unix::{fs::MetadataExt, process::ExitStatusExt},
    },
    process::Stdio,
};

use anyhow::Result;
use weftc_core::Program;
use weftc_execution_shape::Shape;
use weftc_ownership::{Instrumented, Profile};

use super::{has_main, process::Executable};

/// The cycles of the host model after which the run is given up.
const MOST_WORK: u64 = 1 << 31;

/// A profile, or what completes "there is none, as ...".
pub(crate) type Profiled = Result<Profile, &'static str>;

/// `program` is the one that Ownership will be given.
pub(crate) fn profile(
    program: Program,
    shape: Shape,
    libraries: &[OsString],
    name: &OsStr,
    arguments: &[OsString],
) -> Result<Profiled> {
    if !cfg!(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))) {
        return Ok(Err("this system cannot confine a profiling run"));
    }
    if !has_main(&program) {
        return Ok(Err("the program has no `main`"));
    }
    let Instrumented { mut program, blocks, .. } = Instrumented::new(program)?;
    weftc_host::prepare(&mut program, &[], shape)?;

    let stdin = second_stdin();
    let flags = [
        format!("-DWEFT_BLOCKS={blocks}"),
        format!("-DWEFT_WORK={MOST_WORK}"),
        format!("-DWEFT_HAS_STDIN={}", u8::from(stdin.is_some())),
    ];
    // If it is the program that does not build, the host's own build will say so.
    let Ok(executable) = Executable::build(&program, include_str!("profile.c"), &flags, libraries)
    else {
        return Ok(Err("clang could not build the profiling run"));
    };
    let streams = [stdin.unwrap_or_else(Stdio::null), Stdio::null(), Stdio::null()];
    let (process, mut link) = executable.start(name, arguments, streams)?;
    let mut report = Vec::new();
    link.0.read_to_end(&mut report)?;

    let mut words = report.as_chunks().0.iter().map(|&word| u64::from_ne_bytes(word));
    // A call made with signals blocked, as when a thread starts, ends the run with no report.
    let was_stopped = process.wait()?.signal() == Some(libc::SIGSYS);
    Ok(match words.next().filter(|_| words.len() == blocks).or(was_stopped.then_some(3)) {
        Some(0) => Ok(Profile(words.collect())),
        Some(1) => Err("the program ran too long to be profiled"),
        Some(2) => Err("the program reads input that cannot be read twice"),
        Some(3) => Err("the program does more than compute, read files and print"),
        Some(_) => Err("this system refused to confine the profiling run"),
        None => Err("the profiling run crashed"),
    })
}

/// What Weft's stdin has left to give, if that can be read without using it up.
fn second_stdin() -> Option<Stdio> {
    let mut own = File::from(io::stdin().as_fd().try_clone_to_owned().ok()?);
    let (status, null) = (own.metadata().ok()?, fs::metadata("/dev/null").ok()?);
    if !status.is_file() {
        let is_null = status.file_type() == null.file_type() && status.rdev() == null.rdev();
        return is_null.then(Stdio::null);
    }
    // A duplicate would share its position, so the file is opened anew.
    let mut second = File::open("/proc/self/fd/0").ok()?;
    second.seek(SeekFrom::Start(own.stream_position().ok()?)).ok()?;
    Some(second.into())
}
