//! Runs every file in `testdata/`. `docs/testing.md` describes their form.

mod kernel;
mod manual;
mod script;
mod tools;

use std::path::Path;

use anyhow::{Result, ensure};

use crate::tools::Missing;

datatest_stable::harness! {
    { test = file, root = "../testdata", pattern = r"^(?!(.*/)?Inputs/).*\.(mlir|ll|c|cpp|f90|f|test)$" },
}

fn file(path: &Path) -> datatest_stable::Result<()> {
    match check(path) {
        Err(error) if error.is::<Missing>() && !tools::is_set("CI") => {
            eprintln!("skipped {}: {error}", path.display());
            Ok(())
        }
        result => result.map_err(|error| Failure(error).into()),
    }
}

fn check(path: &Path) -> Result<()> {
    let test = TestFile::read(path)?;
    test.directives("REQUIRES")
        .flat_map(|(_, list)| list.split(','))
        .try_for_each(|tool| tools::find(tool.trim()).map(drop))?;
    if test.is_fortran() {
        tools::find("flang")?;
    }
    if test.is_fortran() || path.extension().is_some_and(|it| it == "c" || it == "cpp") {
        tools::find("clang")?;
    }
    if path.starts_with("../testdata/kernels") {
        kernel::compare_with_native(&test)?;
    } else if let Some((_, page)) = test.directives("PAGE").next() {
        manual::follow(&Path::new("..").join(page))?;
    } else {
        ensure!(test.directives("RUN").next().is_some(), "it has no RUN line");
    }
    script::run(&test)
}

struct TestFile {
    path: std::path::PathBuf,
    text: String,
    /// A folder of its own, for whatever it writes.
    scratch: tempfile::TempDir,
}

impl TestFile {
    fn read(path: &Path) -> Result<Self> {
        let text = String::from_utf8_lossy(&std::fs::read(path)?).into_owned();
        Ok(Self { path: path.canonicalize()?, text, scratch: tempfile::tempdir()? })
    }

    fn is_fortran(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension == "f90" || extension == "f")
    }

    /// The line number and text of each comment of the form `// KEY: text`.
    fn directives<'a>(&'a self, key: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
        (1..).zip(self.text.lines()).filter_map(move |(number, line)| {
            let comment = line.trim_start().trim_start_matches(['/', ';', '!', '#', '*']);
            Some((number, comment.trim_start().strip_prefix(key)?.strip_prefix(':')?.trim()))
        })
    }
}

/// The harness prints an error with `Debug`, which for `anyhow` may add a useless backtrace.
struct Failure(anyhow::Error);

impl std::fmt::Debug for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:#}", self.0)
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{self:?}")
    }
}

impl std::error::Error for Failure {}
