//! What can become of a program.

use std::{collections::BTreeSet, process::ExitStatus};

use serde_json::Value;

/// The status with which `weftc run` stops, whoever is to blame.
const STOPPED: i32 = 125;

pub(super) enum Verdict {
    /// Each launch ran on the Fabric, and every level gave the native build's bits.
    Mapped(Mapped),
    /// The Fabric is too small for it, in this way.
    Refused(String),
    Failed(Failure),
}

pub(super) struct Mapped {
    pub actors: u64,
    /// The kinds of decision that were taken, such as `schedule:jam`.
    pub decisions: BTreeSet<String>,
}

pub(super) struct Failure {
    /// It has no numbers but a panic's line, so it stays the same as the program shrinks.
    pub cause: String,
    pub details: String,
}

impl Mapped {
    /// From a kernel's entry in the stats file.
    pub(super) fn of(stats: &Value) -> Self {
        let decisions = stats["decisions"].as_array().into_iter().flatten();
        let kinds = decisions.filter_map(|it| Some(it.as_str()?.split('(').next()?.to_owned()));
        Self { actors: stats["actors"].as_u64().unwrap_or(0), decisions: kinds.collect() }
    }
}

impl Verdict {
    /// Programs hold only what a kernel may, so nothing but their size excuses an error.
    pub(super) fn of_error(status: ExitStatus, stderr: &str) -> Self {
        let first =
            stderr.lines().find(|line| !line.is_empty()).unwrap_or("it stops without a word");
        let message = first.split_once("error: ").map_or(first, |(_, message)| message);
        let is_orderly = status.code() == Some(STOPPED) && !stderr.contains("internal error");
        match shortage(message).filter(|_| is_orderly) {
            Some(cause) => Self::Refused(cause),
            None => {
                let is_stable = |word: &&str| {
                    word.contains(".rs:") || !word.contains(|c: char| c.is_ascii_digit())
                };
                let words = message.split(' ').filter(is_stable);
                let cause = words.collect::<Vec<_>>().join(" ");
                Self::Failed(Failure { cause, details: format!("{status}\n{stderr}") })
            }
        }
    }

    pub(super) fn is_failure(&self) -> bool {
        matches!(self, Self::Failed(_))
    }
}

fn shortage(message: &str) -> Option<String> {
    if message.starts_with("the mapper ran out of budget") {
        return Some("no routes found".to_owned());
    }
    if message.starts_with("`small` has no unit for `math.fma`") {
        return Some("too few FMA units".to_owned());
    }
    let (_, rest) = message.strip_prefix("the kernel needs ")?.split_once(' ')?;
    Some(format!("too few {}", rest.split_once(',')?.0))
}
