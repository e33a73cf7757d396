//! What a build of the model says on stderr while it runs.

use std::{
    io::{self, IsTerminal},
    path::Path,
    time::Instant,
};

use weftc_core::Name;

use crate::{summary, terminal};

pub(super) struct Progress {
    fabric: Name,
    quiet: bool,
    start: Instant,
}

impl Progress {
    pub(super) fn new(fabric: Name, quiet: bool) -> Self {
        Self { fabric, quiet, start: Instant::now() }
    }

    pub(super) fn wait(&self) {
        self.say(&format!("waiting for another build of the RTL model of `{}`", self.fabric));
    }

    pub(super) fn begin(&self) {
        self.say(&format!("building the RTL model of `{}`, once; running Verilator", self.fabric));
    }

    /// A terminal gets one line that changes, and a log a line for each quarter.
    pub(super) fn compiled(&self, done: usize, total: usize) {
        let line = format!("compiled {done} of {total} C++ files after {}", self.elapsed());
        let quarter = |done| 4 * done / total;
        if !io::stderr().is_terminal() {
            if done == 0 || quarter(done) > quarter(done - 1) {
                self.say(&line);
            }
        } else if !self.quiet {
            // The line only grows, and whatever comes next overwrites it.
            terminal::eprint(&format!("weftc: {line}\r"));
        }
    }

    pub(super) fn finish(&self, entry: &Path) {
        self.say(&format!(
            "built the model in {}, and kept it as {}",
            self.elapsed(),
            entry.display()
        ));
    }

    fn elapsed(&self) -> String {
        format!("{} s", self.start.elapsed().as_secs())
    }

    fn say(&self, line: &str) {
        if !self.quiet {
            summary::say(line);
        }
    }
}
