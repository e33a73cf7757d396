//! One file of programs, run natively and by Weft.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

use super::{
    CLANG,
    ast::Program,
    print::Source,
    setup::Setup,
    verdict::{Failure, Mapped, Verdict},
};
use crate::spell;

const FILE: &str = "program.c";
/// Far more than a launch of any generated program takes.
const MAX_CYCLES: &str = "--max-cycles=4000000";
const TIMED_OUT: i32 = 124;
const SANITIZERS: [&str; 2] =
    ["-fsanitize=undefined,float-cast-overflow,address", "-fno-sanitize-recover=all"];

pub(super) struct Tools {
    pub weftc: PathBuf,
    /// The seconds after which a command has hung.
    pub patience: u32,
}

/// Programs that share a setup, and so can share the runs of clang, which would dominate.
pub(super) struct Batch {
    pub programs: Vec<Program>,
    pub setup: Setup,
}

/// What became of some programs. They are several only if they fail together and not apart.
pub(super) struct Finding {
    pub batch: Batch,
    pub verdict: Verdict,
}

/// What one run of Weft shows.
enum Run {
    Passed(Vec<Mapped>),
    /// With the index of the program that it blames, if it names a line.
    Stopped(Verdict, Option<usize>),
}

impl Batch {
    fn with(&self, programs: &[Program]) -> Self {
        Self { programs: programs.to_vec(), setup: self.setup.clone() }
    }

    fn weftc_arguments(&self, file: &str) -> Vec<String> {
        let kernels: Vec<_> = self.programs.iter().map(Program::kernel_name).collect();
        let start = ["run", file, "--check", MAX_CYCLES].map(String::from);
        start.into_iter().chain(self.setup.flags(&kernels)).collect()
    }

    /// Without optimization, so that the expected bits owe nothing to LLVM's passes.
    fn native_arguments(&self, file: &str) -> Vec<String> {
        let rest = ["-O0", "-w", file, "-lm", "-o", "native"];
        self.setup.native_flags().iter().chain(&rest).map(|&word| word.to_owned()).collect()
    }

    /// A file test, which fails until the fault is fixed.
    pub(super) fn reproducer(&self, failure: &Failure) -> String {
        let quoted = |words: Vec<String>| {
            let quote = |word: String| if word.contains('{') { format!("'{word}'") } else { word };
            words.into_iter().map(quote).collect::<Vec<_>>().join(" ")
        };
        let mut commands =
            Vec::from_iter(self.setup.preparation().map(|it| format!("weftc {}", quoted(it))));
        commands.push(format!(
            "{CLANG} {} && ./native > expected",
            quoted(self.native_arguments("%s"))
        ));
        commands.push(format!("weftc {} | diff expected -", quoted(self.weftc_arguments("%s"))));
        let details = failure.details.lines().take(12).map(|line| format!("// {line}\n"));
        let commands = commands.iter().map(|command| format!("// RUN: {command}\n"));
        let header: String = details.chain(["//\n".to_owned()]).chain(commands).collect();
        format!("{header}\n{}", Source::of(&self.programs).text)
    }
}

impl Tools {
    /// Gives each program of the batch a verdict.
    pub(super) fn judge(&self, batch: &Batch) -> Result<Vec<Finding>> {
        let folder = TempDir::new()?;
        let expected = self.native(batch, folder.path(), &[])?;
        if let Some(arguments) = batch.setup.preparation() {
            self.succeed(self.command(&self.weftc, folder.path()).args(arguments))?;
        }
        self.sort_out(batch, folder.path(), &expected)
    }

    /// Fails if a sanitizer finds that a program is not well defined.
    pub(super) fn sanitize(&self, batch: &Batch) -> Result<()> {
        self.native(batch, TempDir::new()?.path(), &SANITIZERS).map(drop)
    }

    fn native(&self, batch: &Batch, folder: &Path, flags: &[&str]) -> Result<String> {
        fs::write(folder.join(FILE), Source::of(&batch.programs).text)?;
        let run = || {
            let mut clang = self.command(Path::new(CLANG), folder);
            self.succeed(clang.args(batch.native_arguments(FILE)).args(flags))?;
            self.succeed(&mut self.command(&folder.join("native"), folder))
        };
        run()
            .with_context(|| format!("the native build from seed {} fails", batch.programs[0].seed))
    }

    /// One program can stop a run, so the others run again without it.
    fn sort_out(&self, batch: &Batch, folder: &Path, expected: &str) -> Result<Vec<Finding>> {
        let programs = &batch.programs[..];
        let finding = |programs, verdict| Finding { batch: batch.with(programs), verdict };
        let (verdict, culprit) = match self.run(batch, folder, expected)? {
            Run::Passed(mapped) => {
                let each = programs.chunks(1).zip(mapped);
                return Ok(each.map(|(own, it)| finding(own, Verdict::Mapped(it))).collect());
            }
            Run::Stopped(verdict, _) if programs.len() == 1 => {
                return Ok(vec![finding(programs, verdict)]);
            }
            Run::Stopped(verdict, culprit) => (verdict, culprit),
        };
        let mut rest = programs.to_vec();
        let part = match culprit {
            Some(index) => vec![rest.remove(index)],
            None => rest.split_off(programs.len() / 2),
        };
        let mut findings = self.sort_out(&batch.with(&rest), folder, expected)?;
        if culprit.is_some() && !verdict.is_failure() {
            findings.push(finding(&part, verdict));
            return Ok(findings);
        }
        findings.extend(self.sort_out(&batch.with(&part), folder, expected)?);
        if verdict.is_failure() && !findings.iter().any(|it| it.verdict.is_failure()) {
            return Ok(vec![finding(programs, verdict)]);
        }
        Ok(findings)
    }

    fn run(&self, batch: &Batch, folder: &Path, expected: &str) -> Result<Run> {
        let source = Source::of(&batch.programs);
        fs::write(folder.join(FILE), &source.text)?;
        let mut weftc = self.command(&self.weftc, folder);
        weftc.args(batch.weftc_arguments(FILE)).args(["--quiet", "--jobs=1", "--stats=stats.json"]);
        let Output { status, stdout, stderr } = weftc.output()?;
        let failed = |cause: &str, details: String, culprit| {
            Ok(Run::Stopped(Verdict::Failed(Failure { cause: cause.to_owned(), details }), culprit))
        };
        if status.code() == Some(TIMED_OUT) {
            return failed("it hangs", format!("it ran for over {} seconds", self.patience), None);
        }
        if !status.success() {
            let stderr = String::from_utf8_lossy(&stderr);
            let line = || stderr.strip_prefix(FILE)?.split(':').nth(1)?.parse().ok();
            let culprit = line().and_then(|line| source.program_at(line));
            return Ok(Run::Stopped(Verdict::of_error(status, &stderr), culprit));
        }

        let stats: Value = serde_json::from_slice(&fs::read(folder.join("stats.json"))?)?;
        let (stdout, mut mapped) = (String::from_utf8_lossy(&stdout), Vec::new());
        for (index, program) in batch.programs.iter().enumerate() {
            let name = program.kernel_name();
            let [found, wanted] = [&stdout, expected].map(|text| {
                text.lines()
                    .filter(|line| line.split(' ').next() == Some(&name))
                    .collect::<Vec<_>>()
            });
            if found != wanted {
                let details = format!("weftc prints {found:?}\nnative code prints {wanted:?}");
                return failed("the output differs from the native build's", details, Some(index));
            }
            let mut kernels = stats["kernels"].as_array().into_iter().flatten();
            let own = kernels.find(|it| it["name"] == name.as_str()).unwrap_or(&Value::Null);
            if own["launches"] != program.launches.len() || !own["cycles"].is_u64() {
                return failed("a launch did not run on the Fabric", own.to_string(), Some(index));
            }
            mapped.push(Mapped::of(own));
        }
        Ok(Run::Passed(mapped))
    }

    /// A command that has no input and cannot hang.
    fn command(&self, program: &Path, folder: &Path) -> Command {
        let mut command = Command::new("timeout");
        command.arg(self.patience.to_string()).arg(program).current_dir(folder);
        // The file tests keep the model of `small` there.
        command.env("WEFT_CACHE_DIR", crate::target_folder().join("tmp")).stdin(Stdio::null());
        command
    }

    /// Gives its output.
    fn succeed(&self, command: &mut Command) -> Result<String> {
        let text = spell(command);
        let Output { status, stdout, stderr } =
            command.output().with_context(|| format!("cannot start `{text}`"))?;
        ensure!(
            status.success(),
            "`{text}` failed ({status})\n{}",
            String::from_utf8_lossy(&stderr)
        );
        Ok(String::from_utf8(stdout)?)
    }
}
