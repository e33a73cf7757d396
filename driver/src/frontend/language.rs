//! Which language each input file is in.

use std::{
    cmp::Ordering,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};

use crate::input;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Language {
    C,
    Cxx,
    /// A `.C` file: C++ to a compiler, and C where all names are written in capitals.
    COrCxx,
    FreeFortran,
    FixedFortran,
    Llvm,
    /// LLVM IR that only clang reads: bitcode, and what flang has made.
    ForeignIr,
    Mlir,
}

pub(super) struct File {
    pub path: PathBuf,
    pub language: Language,
}

impl File {
    pub(super) fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let language = match extension.to_lowercase().as_str() {
            "c" if extension == "C" => Language::COrCxx,
            "c" => Language::C,
            "cpp" | "cc" | "cxx" | "c++" => Language::Cxx,
            "f90" | "f95" | "f03" | "f08" => Language::FreeFortran,
            "f" | "for" => Language::FixedFortran,
            "ll" => Language::Llvm,
            "bc" => Language::ForeignIr,
            "mlir" | "fir" | "llzk" => Language::Mlir,
            _ => bail!(
                "cannot tell the language of `{}`\n\
                 help: Weft reads .c, .cpp, .cc, .cxx, .f90, .f, .ll, .bc, .mlir, .fir and .llzk files",
                path.display()
            ),
        };
        match language {
            Language::Llvm | Language::Mlir => _ = input::Text::read(path)?,
            _ => input::admit(path)?,
        }
        Ok(Self { path: path.to_owned(), language })
    }
}

/// Decides each [`Language::COrCxx`] by which of the two gives fewer `errors`. A file that is as
/// good in both is C, unless there is C++ beside it, with which it must link.
pub(super) fn settle(
    files: &mut [File],
    errors: impl Fn(&Path, Language) -> Result<usize>,
) -> Result<()> {
    for file in files.iter_mut().filter(|file| file.language == Language::COrCxx) {
        let [c, cxx] = [Language::C, Language::Cxx].map(|language| errors(&file.path, language));
        file.language = match c?.cmp(&cxx?) {
            Ordering::Less => Language::C,
            Ordering::Equal => Language::COrCxx,
            Ordering::Greater => Language::Cxx,
        };
    }
    let has_cxx = files.iter().any(|file| file.language == Language::Cxx);
    for file in files.iter_mut().filter(|file| file.language == Language::COrCxx) {
        file.language = if has_cxx { Language::Cxx } else { Language::C };
    }
    Ok(())
}
