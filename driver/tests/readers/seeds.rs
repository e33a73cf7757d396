//! The inputs that mutants are made from.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// A path from the root of the project.
pub(crate) fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name)
}

pub(crate) fn file(name: &str) -> Vec<u8> {
    fs::read(path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// The contents of every file with this extension in `testdata` and `examples`, in a fixed order.
pub(crate) fn files(extension: &str) -> Vec<Vec<u8>> {
    let (mut pending, mut found) = (vec![path("testdata"), path("examples")], Vec::new());
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|own| own == extension) {
            found.push(path);
        }
    }
    found.sort();
    found.into_iter().map(|path| fs::read(path).unwrap()).collect()
}

/// The programs in those files, which may hold several, without their comment lines.
pub(crate) fn programs(extension: &str) -> Vec<Vec<u8>> {
    let mut programs = Vec::new();
    for text in files(extension) {
        programs.push(Vec::new());
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            match line.trim_ascii() {
                [b'/', b'/', rest @ ..] | [b';', rest @ ..]
                    if rest.trim_ascii().starts_with(b"---") =>
                {
                    programs.push(Vec::new())
                }
                [] | [b'/', b'/', ..] | [b';', ..] => {}
                _ => programs.last_mut().unwrap().extend(line),
            }
        }
    }
    programs.retain(|program| !program.is_empty());
    programs
}
