//! Finding and running Verilator, the C++ compiler and Yosys.

use std::{
    env,
    ffi::OsString,
    io::ErrorKind,
    path::{self, Path},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, bail, ensure};

use crate::temporary::Scratch;

const OLDEST_VERILATOR: u32 = 5;
/// The first errors say what is wrong, and thousands may follow.
const LINES_SHOWN: usize = 20;

pub(super) struct Tool {
    program: OsString,
    /// What `--version` prints.
    pub version: String,
}

impl Tool {
    pub(super) fn verilator() -> Result<Self> {
        let tool = Self::find("WEFT_VERILATOR", &["verilator"])?.context(
            "`--on rtl` needs Verilator, and none is on PATH\n\
             help: install it (`apt install verilator`), or set WEFT_VERILATOR to its path",
        )?;
        let major = tool.version.split([' ', '.']).nth(1).and_then(|major| major.parse().ok());
        ensure!(
            major >= Some(OLDEST_VERILATOR),
            "`--on rtl` needs Verilator {OLDEST_VERILATOR} or newer, and this is `{}`\n\
             help: set WEFT_VERILATOR to the path of a newer one",
            tool.version
        );
        Ok(tool)
    }

    /// clang comes first: on the huge functions that settle the switches, g++ needs gigabytes.
    pub(super) fn cxx() -> Result<Self> {
        let versioned: Vec<_> = (15..=22).rev().map(|major| format!("clang++-{major}")).collect();
        let clangs = ["clang++"].into_iter().chain(versioned.iter().map(String::as_str));
        Self::find("WEFT_CXX", &clangs.chain(["g++", "c++"]).collect::<Vec<_>>())?.context(
            "building the RTL model needs a C++ compiler, and none is on PATH\n\
             help: install one (`apt install clang`), or set WEFT_CXX to its path",
        )
    }

    pub(super) fn yosys() -> Result<Self> {
        Self::find("WEFT_YOSYS", &["yosys"])?.context(
            "measuring a new kind of unit needs Yosys, and none is on PATH\n\
             help: install it (`apt install yosys`), or set WEFT_YOSYS to its path",
        )
    }

    /// The program that `variable` names, or else the first of `names` that exists.
    fn find(variable: &str, names: &[&str]) -> Result<Option<Self>> {
        if let Some(chosen) = env::var_os(variable).filter(|path| !path.is_empty()) {
            // It runs in another folder.
            let is_path = Path::new(&chosen).components().count() > 1;
            let program = if is_path { path::absolute(&chosen)?.into() } else { chosen.clone() };
            let failure = || format!("cannot run `{}`, which {variable} names", chosen.display());
            return Self::probe(program).map(Some).with_context(failure);
        }
        for name in names {
            match Self::probe(name.into()) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                found => return found.map(Some).with_context(|| format!("cannot run `{name}`")),
            }
        }
        Ok(None)
    }

    fn probe(program: OsString) -> std::io::Result<Self> {
        let output = Command::new(&program).arg("--version").stdin(Stdio::null()).output()?;
        Ok(Self { program, version: String::from_utf8_lossy(&output.stdout).trim().to_owned() })
    }

    /// Runs it in `scratch`, and gives its stdout.
    pub(super) fn run(&self, scratch: &Scratch, arguments: &[&str]) -> Result<String> {
        let name = self.program.display();
        let mut command = Command::new(&self.program);
        command.args(arguments).current_dir(scratch.path());
        let output = scratch.run(&mut command).with_context(|| format!("cannot run `{name}`"))?;
        if !output.status.success() {
            let messages = String::from_utf8_lossy(&output.stderr);
            let messages = messages.lines().take(LINES_SHOWN).collect::<Vec<_>>().join("\n");
            bail!("`{name}` could not process the RTL ({})\n{messages}", output.status);
        }
        Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}
