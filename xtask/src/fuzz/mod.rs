//! `cargo xtask fuzz`: random C programs, which must behave at every level as they do natively.

mod ast;
mod dice;
mod generate;
mod print;
mod setup;
mod shrink;
mod tally;
#[cfg(test)]
mod tests;
mod trial;
mod verdict;

use std::{
    fs,
    num::NonZero,
    ops::Range,
    path::{Path, PathBuf},
    sync::Mutex,
    thread,
};

use anyhow::{Context, Result, ensure};
use clap::Parser;

use self::{
    setup::Setup,
    tally::Tally,
    trial::{Batch, Tools},
    verdict::{Failure, Verdict},
};
use crate::target_folder;

pub(crate) const CLANG: &str = "clang-22";
/// This many seeds in a row share a setup.
const BATCH: u64 = 8;
/// One fault often fails many programs. Of those that are written, the first is shrunk.
const FILES_FOR_A_CAUSE: usize = 5;
/// Progress is shown after this many programs.
const MILESTONE: u64 = 25 * BATCH;

/// Compares random C programs with their native builds, and shrinks those that fail.
#[derive(Parser)]
pub(crate) struct Args {
    /// How many programs to run
    #[arg(long, value_name = "N", default_value_t = 200)]
    programs: u32,
    /// The first program's seed; each of the others has the next
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// Test this binary, and build no release
    #[arg(long, value_name = "PATH")]
    weftc: Option<PathBuf>,
    /// Go on to the RTL, and so use only the Fabric `small`
    #[arg(long)]
    rtl: bool,
    /// Test the generator and not Weft: run the programs natively under UBSan and ASan
    #[arg(long, conflicts_with_all = ["weftc", "rtl"])]
    sanitize: bool,
    /// Leave failures as they were generated
    #[arg(long)]
    no_shrink: bool,
    /// A command that takes longer has hung
    #[arg(long, value_name = "SECONDS", default_value_t = 300)]
    timeout: u32,
    /// Run this many batches at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Write failures to this folder [default: target/fuzz]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    if args.sanitize {
        let tools = Tools { weftc: PathBuf::new(), patience: args.timeout };
        args.each_batch(|batch| tools.sanitize(&batch))?;
        println!("the sanitizers found nothing in {} programs", args.programs);
        return Ok(());
    }
    campaign(args).map(drop)
}

/// The part of `cargo xtask test`, with the binary that the tests have built.
pub(crate) fn check_a_few(is_full: bool) -> Result<()> {
    let args = Args {
        programs: if is_full { 400 } else { 2 * BATCH as u32 },
        weftc: Some(target_folder().join("debug/weftc")),
        // Shrinking takes minutes.
        no_shrink: true,
        ..Args::parse_from(["fuzz"])
    };
    eprintln!("$ cargo xtask fuzz --programs {}", args.programs);
    let mapped = campaign(&args)?.mapped();
    ensure!(4 * mapped >= 3 * args.programs as usize, "too few programs were mapped to prove much");
    Ok(())
}

fn campaign(args: &Args) -> Result<Tally> {
    let tools = Tools { weftc: crate::weftc(args.weftc.as_deref())?, patience: args.timeout };
    let folder = args.output.clone().unwrap_or_else(|| target_folder().join("fuzz"));
    let tally = Mutex::new(Tally::default());
    let locked = || tally.lock().expect("no thread panics with the lock");
    args.each_batch(|batch| {
        for finding in tools.judge(&batch)? {
            let earlier = locked().add(&finding);
            if let (Verdict::Failed(failure), ..FILES_FOR_A_CAUSE) = (finding.verdict, earlier) {
                let shrinks = earlier == 0 && !args.no_shrink;
                let path = record(&tools, finding.batch, failure, shrinks, &folder)?;
                eprintln!("wrote {}", path.display());
            }
        }
        if batch.programs.iter().any(|program| (program.seed + 1) % MILESTONE == 0) {
            eprintln!("{}", locked().headline());
        }
        Ok(())
    })?;
    let tally = std::mem::take(&mut *locked());
    print!("{tally}");
    ensure!(tally.failed() == 0, "the programs that failed are in `{}`", folder.display());
    Ok(tally)
}

/// Writes a failure to a file, which it names by the first seed.
fn record(
    tools: &Tools,
    batch: Batch,
    mut failure: Failure,
    shrinks: bool,
    folder: &Path,
) -> Result<PathBuf> {
    let seed = batch.programs[0].seed;
    eprintln!("seed {seed} fails: {}", failure.cause);
    let path = folder.join(format!("{seed}.c"));
    let write = |batch: &Batch, failure: &Failure| {
        let written =
            fs::create_dir_all(folder).and_then(|()| fs::write(&path, batch.reproducer(failure)));
        written.with_context(|| format!("cannot write `{}`", path.display()))
    };
    write(&batch, &failure)?;
    if shrinks {
        // The file is kept up to date, so an interruption loses nothing.
        shrink::shrink(batch, |smaller| {
            let mut findings = tools.judge(smaller)?.into_iter();
            let same = findings.find_map(|finding| match finding.verdict {
                Verdict::Failed(own) if own.cause == failure.cause => Some(own),
                _ => None,
            });
            let Some(same) = same else { return Ok(false) };
            failure = same;
            write(smaller, &failure).map(|()| true)
        })?;
    }
    Ok(path)
}

impl Args {
    /// A program's setup depends only on its seed, so `--seed N --programs 1` repeats it.
    fn batch(&self, number: u64, seeds: &Range<u64>) -> Batch {
        let own = (number * BATCH..(number + 1) * BATCH).filter(|seed| seeds.contains(seed));
        Batch {
            programs: own.map(generate::program).collect(),
            setup: Setup::random(number, self.rtl),
        }
    }

    fn each_batch(&self, work: impl Fn(Batch) -> Result<()> + Sync) -> Result<()> {
        let seeds = u64::from(self.seed)..u64::from(self.seed) + u64::from(self.programs);
        let numbers = Mutex::new(seeds.start / BATCH..seeds.end.div_ceil(BATCH));
        let pending = || numbers.lock().expect("no thread panics with the lock");
        let worker = || {
            let batches = std::iter::from_fn(|| pending().next()).map(|it| self.batch(it, &seeds));
            let result = batches.filter(|it| !it.programs.is_empty()).try_for_each(&work);
            result.inspect_err(|_| *pending() = 0..0)
        };
        let jobs = self.jobs.or(thread::available_parallelism().ok()).map_or(1, NonZero::get);
        thread::scope(|scope| {
            let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(worker)).collect();
            workers.into_iter().try_for_each(|it| it.join().expect("a worker does not panic"))
        })
    }
}
