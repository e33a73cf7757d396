//! What one run of a command costs, as the kernel accounts it.

use std::{
    io::{self, Read},
    mem::MaybeUninit,
    os::unix::process::ExitStatusExt,
    process::{Command, ExitStatus, Stdio},
};

use anyhow::{Context, Result, ensure};

use crate::spell;

#[derive(Clone, Copy)]
pub(super) struct Usage {
    /// User and system time, of all threads and child processes.
    pub(super) milliseconds: f64,
    /// The peak resident set.
    pub(super) mebibytes: f64,
}

/// Runs a command quietly. It must succeed.
pub(super) fn measure(command: &mut Command) -> Result<Usage> {
    let text = spell(command);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = command.spawn().with_context(|| format!("cannot start `{text}`"))?;
    let mut stderr = Vec::new();
    child.stderr.take().expect("it is piped").read_to_end(&mut stderr)?;
    let (status, usage) = wait(child.id())?;
    ensure!(status.success(), "`{text}` failed ({status})\n{}", String::from_utf8_lossy(&stderr));
    let time = |time: libc::timeval| time.tv_sec as f64 * 1e3 + time.tv_usec as f64 / 1e3;
    Ok(Usage {
        milliseconds: time(usage.ru_utime) + time(usage.ru_stime),
        mebibytes: usage.ru_maxrss as f64 / 1024.0,
    })
}

#[allow(unsafe_code)]
fn wait(process: u32) -> io::Result<(ExitStatus, libc::rusage)> {
    let (mut status, mut usage) = (0, MaybeUninit::uninit());
    // SAFETY: both pointers are valid for writes, and `wait4` fills `usage` when it succeeds.
    unsafe {
        if libc::wait4(process as libc::pid_t, &mut status, 0, usage.as_mut_ptr()) < 0 {
            return Err(io::Error::last_os_error());
        }
        Ok((ExitStatus::from_raw(status), usage.assume_init()))
    }
}
