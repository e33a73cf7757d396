//! Runs mutants through one reader, and watches for panics, hangs and runaway memory.

use std::{
    env, fs,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    process,
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::{Duration, Instant},
};

use fastrand::Rng;
use weftc_core::{Result, Set, Severity};

use crate::mutate::mutant;

/// How many times as many mutants `--full` makes.
const FULL_SCALE: u64 = 50;
/// A mutant takes milliseconds, so these only tell a runaway from a slow machine.
const PATIENCE: Duration = Duration::from_secs(120);
const MAX_RESIDENT_KIB: u64 = 4 << 20;

/// `accepts` says whether the reader took an input, and panics if anything is amiss.
pub(crate) fn run(
    name: &str,
    mutants: u64,
    seeds: &[Vec<u8>],
    accepts: impl Fn(&[u8]) -> bool + Send,
) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("readers");
    fs::create_dir_all(&folder).unwrap();
    // It is written first, so that it also survives an overflow of the stack.
    let current = &folder.join(format!("{name}.current"));
    let (heartbeat, pulse) = mpsc::channel();
    let work = move || {
        let is_full = env::var_os("WEFT_TEST_FULL").is_some();
        let count =
            mutants * setting("WEFT_TEST_SCALE").unwrap_or(if is_full { FULL_SCALE } else { 1 });
        let mut random = Rng::with_seed(setting("WEFT_TEST_SEED").unwrap_or(1));
        let (mut accepted, mut failures, mut causes) = (0, Vec::<PathBuf>::new(), Set::default());
        let mut slowest = Duration::ZERO;
        for number in 0..count {
            let input = mutant(pick(seeds, &mut random), pick(seeds, &mut random), &mut random);
            fs::write(current, &input).unwrap();
            heartbeat.send(()).unwrap();
            let start = Instant::now();
            let verdict = catch_unwind(AssertUnwindSafe(|| accepts(&input)));
            if start.elapsed() > slowest {
                slowest = start.elapsed();
                fs::write(folder.join(format!("{name}.slowest")), &input).unwrap();
            }
            match verdict {
                Ok(is_accepted) => accepted += u64::from(is_accepted),
                Err(panic) => {
                    let text = panic.downcast_ref::<String>().map(String::as_str);
                    let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
                    let cause: String =
                        text.chars().filter(char::is_ascii_alphabetic).take(80).collect();
                    if causes.insert(cause) {
                        failures.push(folder.join(format!("{name}.{number}")));
                        fs::write(&failures[failures.len() - 1], &input).unwrap();
                        eprintln!("that was {name}.{number}");
                    }
                }
            }
        }
        println!(
            "{name}: {accepted} of {count} mutants were accepted; the slowest took {slowest:.1?}"
        );
        assert!(failures.is_empty(), "these inputs fail: {failures:#?}");
        assert!((1..count).contains(&accepted), "the mutants must be of both kinds");
    };
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(weftc_search::STACK_BYTES);
        worker.spawn_scoped(scope, work).unwrap();
        watch(&pulse, current);
    });
}

fn setting(variable: &str) -> Option<u64> {
    Some(env::var(variable).ok()?.parse().unwrap_or_else(|_| panic!("{variable} is no number")))
}

/// Short seeds are quicker, and a change to one is more often harmless.
fn pick<'a>(seeds: &'a [Vec<u8>], random: &mut Rng) -> &'a [u8] {
    loop {
        let seed = random.choice(seeds).expect("there are seeds");
        if random.usize(..=seed.len()) < 2000 {
            return seed;
        }
    }
}

/// Returns when the worker has ended. A thread cannot be stopped, so a runaway ends the process.
fn watch(pulse: &Receiver<()>, current: &Path) {
    let mut last = Instant::now();
    loop {
        match pulse.recv_timeout(Duration::from_millis(500)) {
            Ok(()) => last = Instant::now(),
            Err(RecvTimeoutError::Disconnected) => return,
            Err(_) if last.elapsed() < PATIENCE && resident_kib() < Some(MAX_RESIDENT_KIB) => {}
            Err(_) => {
                // The test harness would hold back what `eprintln!` writes.
                let message = format!("{} hangs or exhausts memory\n", current.display());
                std::io::Write::write_all(&mut std::io::stderr(), message.as_bytes()).unwrap();
                process::exit(1);
            }
        }
    }
}

fn resident_kib() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()
}

/// The value, or `None` for a refusal that can be shown and does not blame Weft.
pub(crate) fn unless_refused<T>(result: Result<T>) -> Option<T> {
    let check = |error: weftc_core::Diagnostic| {
        assert!(error.severity() == Severity::Error, "{}\n{error}", error.message());
        assert!(!error.to_string().is_empty());
    };
    result.map_err(check).ok()
}
