//! Reads the files that LLZK's `include.from` names.

use std::path::{Path, PathBuf};

use weftc_core::{Diagnostic, Loc, Name, ParseOptions, Program, Result, fail, verify};
use weftc_llzk::include::Include;

/// How deep includes may nest, and how many there may be. A file counts each time it is included,
/// so a few files that each include the next twice would otherwise never end.
const MAX_DEPTH: usize = 64;
const MAX_COUNT: usize = 4096;

/// Replaces each `include.from` of a verified program that was read from `file`, and verifies the result.
/// A path is tried beside the file that states it, and then in each of `folders`.
pub(crate) fn inline(program: &mut Program, file: &Path, folders: &[PathBuf]) -> Result<()> {
    Includer { folders, open: Vec::new(), count: 0 }.inline(program, file)
}

struct Includer<'a> {
    folders: &'a [PathBuf],
    /// The files that are being inlined, outermost first, each in its canonical spelling.
    open: Vec<PathBuf>,
    count: usize,
}

fn canonical(file: &Path) -> PathBuf {
    file.canonicalize().unwrap_or_else(|_| file.into())
}

impl Includer<'_> {
    fn inline(&mut self, program: &mut Program, file: &Path) -> Result<()> {
        let ops = program.module.descendants(&program.ir).into_iter();
        let includes: Vec<Include> = ops.filter_map(|op| op.cast(&program.ir)).collect();
        if includes.is_empty() {
            return Ok(());
        }
        self.open.push(canonical(file));
        for include in includes {
            let (loc, path) = (include.loc(&program.ir), include.path(&program.ir));
            let path = String::from_utf8_lossy(path.as_bytes().unwrap_or_default());
            let found = self.find(&path, file, loc)?;
            let included = self.read(&found, loc)?;
            include.inline(&mut program.ir, &included);
        }
        self.open.pop();
        verify(&program.ir, *program.module)
    }

    fn find(&self, path: &str, includer: &Path, loc: Loc) -> Result<PathBuf> {
        let folders =
            includer.parent().into_iter().chain(self.folders.iter().map(PathBuf::as_path));
        let mut error = Diagnostic::error(loc, format!("cannot find the included file `{path}`"));
        for candidate in folders.map(|folder| folder.join(path)) {
            if candidate.is_file() {
                return Ok(candidate);
            }
            error = error
                .with_note(Loc::Unknown, format!("there is no file `{}`", candidate.display()));
        }
        Err(error.with_help("name its folder with `-I`"))
    }

    fn read(&mut self, file: &Path, loc: Loc) -> Result<Program> {
        let name = Name::new(&file.to_string_lossy());
        self.count += 1;
        if self.open.contains(&canonical(file)) {
            fail!(loc, "the includes form a cycle: `{name}` includes itself");
        } else if self.open.len() > MAX_DEPTH {
            fail!(loc, "includes nest more than {MAX_DEPTH} deep");
        } else if self.count > MAX_COUNT {
            fail!(
                loc,
                "the program has more than {MAX_COUNT} includes, counting each use of a file"
            );
        }
        let text = crate::input::Text::read(file)
            .map_err(|error| Diagnostic::error(loc, format!("{error:#}")))?;
        let program = weftc_core::parse(name, text.bytes, &ParseOptions::default()).and_then(
            |mut program| {
                verify(&program.ir, *program.module)?;
                self.inline(&mut program, file).map(|()| program)
            },
        );
        program.map_err(|error| error.with_note(loc, format!("`{name}` is included here")))
    }
}
