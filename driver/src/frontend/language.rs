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

impl Language {
    fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?.to_str()?;
        Some(match extension.to_lowercase().as_str() {
            "c" if extension == "C" => Self::COrCxx,
            "c" => Self::C,
            "cpp" | "cc" | "cxx" | "c++" => Self::Cxx,
            "f90" | "f95" | "f03" | "f08" => Self::FreeFortran,
            "f" | "for" => Self::FixedFortran,
            "ll" => Self::Llvm,
            "bc" => Self::ForeignIr,
            "mlir" | "fir" | "llzk" => Self::Mlir,
            _ => return None,
        })
    }
}

/// Whether the file is named as C, C++ or Fortran is.
pub(crate) fn is_source(path: &Path) -> bool {
    use Language::{ForeignIr, Llvm, Mlir};
    !matches!(Language::of(path), None | Some(Llvm | ForeignIr | Mlir))
}

impl File {
    pub(super) fn of(path: &Path) -> Result<Self> {
        let Some(language) = Language::of(path) else {
            let help = if input::has_extension(path, "npy") {
                "give each array with `--arg`"
            } else if path.extension().is_none() && !path.exists() {
                "a kernel's name goes after `--kernel`, and the program's arguments after `--`"
            } else {
                "Weft reads .c, .cpp, .cc, .cxx, .f90, .f, .ll, .bc, .mlir, .fir and .llzk files"
            };
            bail!("cannot tell the language of `{}`\nhelp: {help}", path.display());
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
