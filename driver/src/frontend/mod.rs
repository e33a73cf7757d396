//! From input files to one verified program.

mod clang;
mod fortran;
mod language;
pub(crate) mod tool;

use std::{
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::Result;
use clap::builder::{PathBufValueParser, TypedValueParser};
use weftc_core::Program;
use weftc_shield::Shield;

pub(crate) use clang::disassemble;
pub(crate) use language::is_source;
use language::{File, Language};

use crate::{input, temporary::Scratch};

#[derive(clap::Args)]
pub(crate) struct Inputs {
    /// The program: C (.c), C++ (.cpp .cc .cxx), Fortran (.f90 .f), LLVM IR (.ll .bc) or MLIR (.mlir .fir .llzk)
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Search this folder for headers and modules
    #[arg(short = 'I', value_name = "DIR", help_heading = "C, C++ and Fortran")]
    include_folders: Vec<PathBuf>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]", value_parser = word(), help_heading = "C, C++ and Fortran")]
    macros: Vec<OsString>,
    /// Link the host program with this library; libm is always linked
    #[arg(short = 'l', value_name = "LIBRARY", value_parser = word(), help_heading = "C, C++ and Fortran")]
    pub libraries: Vec<OsString>,
}

/// Any text but none, which would make a compiler take the next argument for it.
fn word() -> impl TypedValueParser<Value = OsString> {
    PathBufValueParser::new().map(PathBuf::into_os_string)
}

/// The program as text, from which any number of copies can be read.
pub(crate) struct Text {
    text: input::Text,
    is_mlir: bool,
}

impl Text {
    /// A file of MLIR text, whatever its name.
    pub(crate) fn mlir(path: &Path) -> Result<Self> {
        Ok(Self { text: input::Text::read(path)?, is_mlir: true })
    }

    pub(crate) fn read(&self) -> weftc_core::Result<Program> {
        let input::Text { name, bytes } = self.text;
        let mut program = match self.is_mlir {
            true => weftc_core::parse(name, bytes, &Default::default())?,
            false => weftc_ll::read(name, bytes)?,
        };
        weftc_core::verify(&program.ir, *program.module)?;
        if self.is_mlir {
            weftc_complex_lowering::from_fir(&mut program)?;
        } else {
            weftc_shield::settle_heap(&mut program);
        }
        Ok(program)
    }
}

impl Inputs {
    /// The program's `argv[0]`.
    pub(crate) fn program_name(&self) -> &OsStr {
        self.files[0].file_stem().unwrap_or_default()
    }

    /// Translates and links the files. The kernels and the entry stay whole.
    ///
    /// One `.ll` or `.mlir` file is taken as it is, and needs no clang.
    pub(crate) fn translate(&self, kernels: &[String], entry: Option<&String>) -> Result<Text> {
        let mut files = self.files.iter().map(|path| File::of(path)).collect::<Result<Vec<_>>>()?;
        if let [File { path, language: language @ (Language::Llvm | Language::Mlir) }] = &files[..]
        {
            return Ok(Text {
                text: input::Text::read(path)?,
                is_mlir: *language == Language::Mlir,
            });
        }

        let names: Vec<_> = kernels.iter().chain(entry).map(String::as_str).collect();
        let as_text = |text| Text { text: ir_of(&self.files[0], text), is_mlir: false };
        let scratch = &Scratch::new()?;
        language::settle(&mut files, |path, language| self.errors(path, language, scratch))?;
        self.translate_fortran(&mut files, scratch)?;
        let optimized = |shield: Shield| {
            Ok(as_text(shield.remove(&clang::optimize(&shield.apply(), scratch)?)))
        };
        let unoptimized = self.emit(&files, scratch, &[])?;
        if let Some(shield) = Shield::new(&unoptimized, &names) {
            return optimized(shield);
        }
        // Clang leaves out a `static` or `inline` function that nothing calls.
        let everything = self.emit(&files, scratch, &["-femit-all-decls"]).unwrap_or_default();
        // Without a shield, the caller's own search will fail, and can suggest any name of the source.
        match Shield::new(&everything, &names) {
            Some(shield) => optimized(shield),
            None => Ok(as_text(if everything.is_empty() { unoptimized } else { everything })),
        }
    }

    fn add_preprocessor_flags(&self, command: &mut Command) {
        for folder in &self.include_folders {
            command.arg("-I").arg(tool::operand(folder));
        }
        for definition in &self.macros {
            command.arg("-D").arg(definition);
        }
    }
}

/// LLVM IR that clang has made from `source`.
fn ir_of(source: &Path, text: String) -> input::Text {
    input::Text::unfiled(&format!("<LLVM IR of {}>", source.display()), text.leak().as_bytes())
}
