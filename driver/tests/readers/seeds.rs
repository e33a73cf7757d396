//! The inputs that mutants are made from.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// A path from the root of the project.
fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name)
}

pub(crate) fn file(name: &str) -> Vec<u8> {
    fs::read(path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// A sample of the first version of a format.
pub(crate) fn stored(name: &str) -> Vec<u8> {
    file(&format!("testdata/formats/Inputs/version-1/{name}"))
}

/// Every file with one of these extensions in `testdata` and `examples`, in a fixed order.
fn paths(extensions: &[&str]) -> Vec<PathBuf> {
    let (mut pending, mut found) = (vec![path("testdata"), path("examples")], Vec::new());
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|own| extensions.iter().any(|it| own == *it)) {
            found.push(path);
        }
    }
    found.sort();
    found
}

pub(crate) fn files(extension: &str) -> Vec<Vec<u8>> {
    paths(&[extension]).into_iter().map(|path| fs::read(path).unwrap()).collect()
}

/// The programs of one language, without their comment lines. A file may hold several, after
/// `// -----` or after the `//--- NAME` of `split-file`.
pub(crate) fn programs(extension: &str) -> Vec<Vec<u8>> {
    let mut programs = Vec::new();
    for path in paths(&["mlir", "llzk", "ll", "test"]) {
        let mut is_wanted = path.extension().is_some_and(|own| own == extension);
        programs.push(Vec::new());
        for line in fs::read(path).unwrap().split_inclusive(|&byte| byte == b'\n') {
            match line.trim_ascii() {
                [b'/', b'/', rest @ ..] | [b';' | b'#', rest @ ..]
                    if rest.trim_ascii().starts_with(b"---") =>
                {
                    if rest.starts_with(b"--- ") {
                        is_wanted = rest.ends_with(format!(".{extension}").as_bytes());
                    }
                    programs.push(Vec::new())
                }
                [] | [b'/', b'/', ..] | [b';', ..] => {}
                _ if is_wanted => programs.last_mut().unwrap().extend(line),
                _ => {}
            }
        }
    }
    programs.retain(|program| !program.is_empty());
    programs
}
