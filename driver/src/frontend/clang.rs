//! Clang's part: translating, linking and optimizing.

use std::{path::Path, process::Command};

use anyhow::{Result, anyhow};
use weftc_shield::Shielded;

use super::{
    Inputs, Text,
    language::{File, Language},
    tool::{self, CLANG},
};
use crate::{input, temporary::Scratch};

/// Gives IR as the front end made it, with all that `-O1` tells the optimizer.
const EMIT: &[&str] = &[
    "-O1",
    "-ffp-contract=on",
    "-gline-tables-only",
    "-emit-llvm",
    "-Xclang",
    "-disable-llvm-passes",
];

/// After [`EMIT`], for the routines that stand for flang's runtime. They take their callers' lines.
const RUNTIME: &[&str] = &[
    "-c",
    "-g0",
    "-std=c++20",
    "-ffp-contract=off",
    "-fno-exceptions",
    "-fno-math-errno",
    "-fno-strict-aliasing",
];

const OPTIMIZE: &[&str] = &[
    "-O1",
    "-S",
    "-emit-llvm",
    // Loops stay as they were written: no vectors, no copies, no calls of `memset` or `strlen`.
    "-fno-vectorize",
    "-fno-slp-vectorize",
    "-fno-unroll-loops",
    "-mllvm",
    "-disable-loop-idiom-all",
    // The closed form of a sum needs integers wider than 64 bits.
    "-mllvm",
    "-replexitval=never",
    // Position-independent code gets tables of relative pointers.
    "-fno-pic",
];

impl Inputs {
    /// Gives the unoptimized IR of all files as one module, with one run of clang for each.
    pub(super) fn emit(&self, files: &[File], scratch: &Scratch, flags: &[&str]) -> Result<String> {
        // Clang links bitcode into a source file's module, so one of those leads, if only an empty one.
        let empty = File { path: "/dev/null".into(), language: Language::C };
        let (leader, others) = match files {
            [first, others @ ..] if matches!(first.language, Language::C | Language::Cxx) => {
                (first, others)
            }
            all => (&empty, all),
        };
        let bitcode_of = |index: usize| scratch.path().join(format!("{index}.bc"));
        let mut link = self.clang(&leader.path, leader.language, flags)?;
        for (index, File { path, language }) in others.iter().enumerate() {
            let task = format!("compile `{}`", path.display());
            let copy = format!("{index}.ll");
            let path = match language {
                Language::Mlir => {
                    let mut program = Text::mlir(path)?.read()?;
                    weftc_to_llvm::lower(&mut program)?;
                    &scratch.write(&copy, weftc_ll::write(&program)?)?
                }
                // LLVM's reader takes neither a byte-order mark nor UTF-16.
                Language::Llvm => match input::Text::read(path)?.bytes {
                    decoded if std::fs::read(path).is_ok_and(|own| own == decoded) => path,
                    decoded => &scratch.write(&copy, decoded)?,
                },
                _ => path,
            };
            let bitcode = bitcode_of(index);
            let mut command = self.clang(path, *language, flags)?;
            CLANG.run(command.args(["-c", "-o"]).arg(&bitcode), scratch, &task)?;
            link.args(["-Xclang", "-mlink-bitcode-file", "-Xclang"]).arg(bitcode);
        }
        let task = match others {
            [] => format!("compile `{}`", leader.path.display()),
            _ => "compile and link the inputs".to_owned(),
        };
        CLANG.run(link.args(["-S", "-o", "-"]), scratch, &task).map_err(|error| {
            let name_source = |text: String, (index, file): (usize, &File)| {
                text.replace(&*bitcode_of(index).to_string_lossy(), &file.path.to_string_lossy())
            };
            anyhow!(others.iter().enumerate().fold(format!("{error:#}"), name_source))
        })
    }

    /// How many errors a file has when it is taken to be in `language`.
    pub(super) fn errors(
        &self,
        path: &Path,
        language: Language,
        scratch: &Scratch,
    ) -> Result<usize> {
        let mut command = self.clang(path, language, &["-fsyntax-only"])?;
        let refusal = CLANG.run(&mut command, scratch, "parse it").err();
        Ok(refusal.map_or(0, |it| 1 + it.to_string().matches("error:").count()))
    }

    fn clang(&self, path: &Path, language: Language, flags: &[&str]) -> Result<Command> {
        let mut command = CLANG.command()?;
        command.args(EMIT).args(flags);
        self.add_preprocessor_flags(&mut command);
        let language = match language {
            Language::C => "c",
            Language::Cxx => "c++",
            _ => "ir",
        };
        command.args(["-x", language]);
        // Clang passes a source's bare name on to itself, where `@a.c` would be the flags in `a.c`.
        let is_misread = path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"@"));
        if is_misread && language != "ir" {
            command.args(["/dev/null", "-include"]);
        }
        command.arg(tool::operand(path));
        Ok(command)
    }
}

pub(super) fn optimize(shielded: &Shielded, scratch: &Scratch) -> Result<String> {
    let mut command = CLANG.command()?;
    command.args(OPTIMIZE).arg(scratch.write("shielded.ll", &shielded.module)?).args(["-o", "-"]);
    if let Some(source) = &shielded.runtime {
        let bitcode = scratch.path().join("runtime.bc");
        let mut compile = CLANG.command()?;
        compile.args(EMIT).args(RUNTIME).arg(scratch.write("runtime.cpp", source)?);
        CLANG.run(compile.arg("-o").arg(&bitcode), scratch, "compile Weft's Fortran routines")?;
        command.args(["-Xclang", "-mlink-builtin-bitcode", "-Xclang"]).arg(bitcode);
    }
    CLANG.run(&mut command, scratch, "optimize the program")
}

/// The text of a bitcode file, with nothing changed.
pub(crate) fn disassemble(path: &Path) -> Result<input::Text> {
    input::admit(path)?;
    let mut command = CLANG.command()?;
    command.args(["-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", "-", "-x", "ir"]);
    let task = format!("read `{}`", path.display());
    let text = CLANG.run(command.arg(tool::operand(path)), &Scratch::new()?, &task)?;
    Ok(super::ir_of(path, text))
}
