//! Ending in good order on a signal.

use std::{io, mem::MaybeUninit, ptr, thread};

use libc::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ, c_int};
use signal_hook::{
    iterator::{Handle, Signals},
    low_level::emulate_default_handler,
};

use crate::temporary;

/// Runs `work` on a thread with a deep stack, while this one waits for a signal. One that comes
/// ends all that is temporary, and then the process. After this returns, signals have no effect.
pub(crate) fn supervise<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<thread::Result<T>> {
    let wanted = [SIGHUP, SIGINT, SIGTERM, SIGXFSZ].into_iter().filter(|&it| !is_ignored(it));
    let mut signals = Signals::new(wanted)?;
    let done = Done(signals.handle());
    let worker = thread::Builder::new().stack_size(weftc_search::STACK_BYTES).spawn(|| {
        let _done = done;
        work()
    })?;
    let signal = signals.forever().next();
    if let Some(signal) = signal.or_else(|| signals.pending().next()) {
        temporary::abandon();
        emulate_default_handler(signal)?;
    }
    Ok(worker.join())
}

/// Ends the wait, also after a panic.
struct Done(Handle);

impl Drop for Done {
    fn drop(&mut self) {
        self.0.close();
    }
}

/// As `nohup` leaves SIGHUP, for Weft and for the program that it runs.
#[allow(unsafe_code)]
fn is_ignored(signal: c_int) -> bool {
    let mut action = MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: this only reads the action into a structure for which zeros are valid too.
    unsafe {
        libc::sigaction(signal, ptr::null(), action.as_mut_ptr());
        action.assume_init().sa_sigaction == libc::SIG_IGN
    }
}
