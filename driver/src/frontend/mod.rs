//! From input files to one verified program.

mod fortran;
mod outline;
mod routines;
mod shield;
pub(crate) mod tool;

use std::{
    ffi::{OsStr, OsString},
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;
use weftc_core::{Name, Program};

use outline::Outline;
use tool::CLANG;

/// Gives IR as the front end made it, with all that `-O1` tells the optimizer.
const EMIT: &[&str] = &[
    "-O1",
    "-ffp-contract=on",
    "-gline-tables-only",
    "-emit-llvm",
    "-Xclang",
    "-disable-llvm-passes",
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

#[derive(clap::Args)]
pub(crate) struct Inputs {
    /// The program: C (.c), C++ (.cpp .cc .cxx), Fortran (.f90 .f), LLVM IR (.ll .bc) or MLIR (.mlir .fir .llzk)
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// Search this folder for headers and modules
    #[arg(short = 'I', value_name = "DIR", help_heading = "C, C++ and Fortran")]
    include_folders: Vec<PathBuf>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]", help_heading = "C, C++ and Fortran")]
    macros: Vec<OsString>,
    /// Link the host program with this library; libm is always linked
    #[arg(short = 'l', value_name = "LIBRARY", help_heading = "C, C++ and Fortran")]
    pub libraries: Vec<OsString>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Language {
    C,
    Cxx,
    Fortran,
    Llvm,
    Mlir,
}

struct Input {
    path: PathBuf,
    language: Language,
    is_bitcode: bool,
}

/// The program as text, from which any number of copies can be read.
pub(crate) struct Text {
    file: Name,
    bytes: Vec<u8>,
    is_mlir: bool,
}

impl Text {
    /// A file of MLIR text, whatever its name.
    pub(crate) fn mlir(path: &Path) -> Result<Self> {
        Input { path: path.to_owned(), language: Language::Mlir, is_bitcode: false }.text()
    }

    pub(crate) fn read(&self) -> weftc_core::Result<Program> {
        let mut program = match self.is_mlir {
            true => weftc_core::parse(self.file, &self.bytes, &Default::default())?,
            false => weftc_ll::read(self.file, &self.bytes)?,
        };
        weftc_core::verify(&program.ir, *program.module)?;
        if self.is_mlir {
            weftc_complex_lowering::from_fir(&mut program)?;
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
        let mut inputs =
            self.files.iter().map(|path| self.classify(path)).collect::<Result<Vec<_>>>()?;
        if let [only] = &inputs[..]
            && matches!(only.language, Language::Llvm | Language::Mlir)
            && !only.is_bitcode
        {
            return only.text();
        }

        let names: Vec<_> = kernels.iter().chain(entry).collect();
        let file = Name::new(&format!("<LLVM IR of {}>", inputs[0].path.display()));
        let as_text = |text: String| Text { file, bytes: text.into_bytes(), is_mlir: false };
        let folder = crate::output::temporary_folder()?;
        self.translate_fortran(&mut inputs, folder.path())?;
        let mut unoptimized = self.emit(&inputs, &folder, &[])?;
        let has_all = |text: &String| symbols_for(&Outline::of(text), &names).is_some();
        if !has_all(&unoptimized) {
            // Clang leaves out a `static` or `inline` function that nothing calls.
            match self.emit(&inputs, &folder, &["-femit-all-decls"]).ok().filter(has_all) {
                Some(everything) => unoptimized = everything,
                // The caller's own search will fail, and can suggest any name of the source.
                None => return Ok(as_text(unoptimized)),
            }
        }
        let original = Outline::of(&unoptimized);
        let symbols = symbols_for(&original, &names).unwrap_or_default();

        let shielded = folder.path().join("shielded.ll");
        fs::write(&shielded, shield::apply(&original, &symbols))?;
        let mut optimize = CLANG.command()?;
        optimize.args(OPTIMIZE).arg(shielded).args(["-o", "-"]);
        let optimized = CLANG.run(&mut optimize, "optimize the program")?;
        Ok(as_text(shield::remove(&String::from_utf8_lossy(&optimized), &original, &symbols)))
    }

    /// `.C` means C++ to clang, and C where names are written in capitals, so the contents decide.
    fn classify(&self, path: &Path) -> Result<Input> {
        let input = Input::of(path)?;
        if path.extension().is_none_or(|extension| extension != "C") {
            return Ok(input);
        }
        let parses = |input: &Input| {
            let command = self.compile(input, path, &["-fsyntax-only"]);
            command.and_then(|mut command| CLANG.run(&mut command, "parse it")).is_ok()
        };
        let as_cxx = Input { language: Language::Cxx, ..Input::of(path)? };
        Ok(if !parses(&as_cxx) && parses(&input) { input } else { as_cxx })
    }

    /// Gives the unoptimized IR of all inputs as one module, with one run of clang for each.
    fn emit(&self, inputs: &[Input], folder: &TempDir, flags: &[&str]) -> Result<String> {
        // Clang links bitcode into a source file's module, so one of those leads, if only an empty one.
        let empty = Input { path: "/dev/null".into(), language: Language::C, is_bitcode: false };
        let (leader, others) = match inputs {
            [first, others @ ..] if first.is_for_clang() => (first, others),
            all => (&empty, all),
        };
        let mut link = self.compile(leader, &leader.path, flags)?;
        for (index, input) in others.iter().enumerate() {
            let bitcode = folder.path().join(format!("{index}.bc"));
            let mut path = input.path.clone();
            if input.language == Language::Mlir {
                path = bitcode.with_extension("ll");
                let mut program = input.text()?.read()?;
                weftc_to_llvm::lower(&mut program)?;
                fs::write(&path, weftc_ll::write(&program)?)?;
            }
            let mut command = self.compile(input, &path, flags)?;
            let task = format!("compile `{}`", input.path.display());
            CLANG.run(command.args(["-c", "-o"]).arg(&bitcode), &task)?;
            link.args(["-Xclang", "-mlink-bitcode-file", "-Xclang"]).arg(bitcode);
        }
        let task = match others {
            [] => format!("compile `{}`", leader.path.display()),
            _ => "compile and link the inputs".to_owned(),
        };
        let text = CLANG.run(link.args(["-S", "-o", "-"]), &task)?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    fn compile(&self, input: &Input, path: &Path, flags: &[&str]) -> Result<Command> {
        let mut command = CLANG.command()?;
        command.args(EMIT).args(flags);
        self.add_preprocessor_flags(&mut command);
        let language = match input.language {
            Language::C => "c",
            Language::Cxx => "c++",
            Language::Fortran | Language::Llvm | Language::Mlir => "ir",
        };
        command.args(["-x", language]).arg(tool::operand(path));
        Ok(command)
    }

    fn add_preprocessor_flags(&self, command: &mut Command) {
        for folder in &self.include_folders {
            command.arg("-I").arg(folder);
        }
        for definition in &self.macros {
            command.arg("-D").arg(definition);
        }
    }
}

impl Input {
    fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let language = match extension.as_str() {
            "c" => Language::C,
            "cpp" | "cc" | "cxx" | "c++" => Language::Cxx,
            "f90" | "f95" | "f03" | "f08" | "f" | "for" => Language::Fortran,
            "ll" | "bc" => Language::Llvm,
            "mlir" | "fir" | "llzk" => Language::Mlir,
            _ => bail!(
                "cannot tell the language of `{}`\n\
                 help: Weft reads .c, .cpp, .cc, .cxx, .f90, .f, .ll, .bc, .mlir, .fir and .llzk files",
                path.display()
            ),
        };
        fs::metadata(path).with_context(|| format!("cannot read `{}`", path.display()))?;
        Ok(Self { path: path.to_owned(), language, is_bitcode: extension == "bc" })
    }

    fn is_for_clang(&self) -> bool {
        matches!(self.language, Language::C | Language::Cxx)
    }

    fn text(&self) -> Result<Text> {
        let file = Name::new(&self.path.to_string_lossy());
        let bytes = fs::read(&self.path).with_context(|| format!("cannot read `{file}`"))?;
        Ok(Text { file, bytes, is_mlir: self.language == Language::Mlir })
    }
}

/// Every function that one of `names` could mean, as the module spells it; `None` if one means none.
fn symbols_for<'a>(module: &Outline<'a>, names: &[&String]) -> Option<Vec<&'a str>> {
    let mut symbols = Vec::new();
    for name in names {
        let is_named = |symbol: &&str| weftc_ownership::is_named(&outline::unquote(symbol), name);
        let named: Vec<_> = module.functions.keys().copied().filter(is_named).collect();
        // An exact symbol wins, and any other tie is for the caller to report.
        match named.iter().find(|&symbol| symbol == name) {
            Some(&exact) => symbols.push(exact),
            None if named.is_empty() => return None,
            None => symbols.extend(named),
        }
    }
    Some(symbols)
}
