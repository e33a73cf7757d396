//! The files that a command reads. All of them come through here, so this is the one place that
//! decodes text, that can show it again in a message, and that knows what no output may replace.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Read},
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use anyhow::{Context, Result, ensure};
use encoding_rs::{Encoding, UTF_8};
use weftc_core::Name;

const MAX_TEXT_BYTES: u64 = 256 << 20;

/// Text for one of Weft's readers. It is UTF-8 with no byte-order mark, though its comments and
/// strings may hold any bytes. As names do, it lasts as long as the process.
#[derive(Clone, Copy)]
pub(crate) struct Text {
    pub name: Name,
    pub bytes: &'static [u8],
}

struct Input {
    name: Name,
    path: Option<PathBuf>,
    /// What Weft's own reader was given.
    text: Option<&'static [u8]>,
}

fn inputs() -> MutexGuard<'static, Vec<Input>> {
    static INPUTS: Mutex<Vec<Input>> = Mutex::new(Vec::new());
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn record(path: &Path, text: Option<&'static [u8]>) -> Name {
    let name = Name::new(&path.to_string_lossy());
    inputs().push(Input { name, path: Some(path.to_owned()), text });
    name
}

fn unreadable(path: &Path) -> String {
    format!("cannot read `{}`", path.display())
}

impl Text {
    /// A file is read only once, as it may be a pipe.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let is_it = |input: &&Input| input.path.as_deref() == Some(path);
        let text_of = |input: &Input| Some(Self { name: input.name, bytes: input.text? });
        if let Some(text) = inputs().iter().filter(is_it).find_map(text_of) {
            return Ok(text);
        }
        let bytes = open(path, MAX_TEXT_BYTES).and_then(decode);
        let bytes = bytes.with_context(|| unreadable(path))?;
        Ok(Self { name: record(path, Some(bytes)), bytes })
    }

    pub(crate) fn stdin() -> Result<Self> {
        Ok(Self::unfiled("<stdin>", decode(io::stdin()).context("cannot read stdin")?))
    }

    /// Text that has no file behind it.
    pub(crate) fn unfiled(name: &str, bytes: &'static [u8]) -> Self {
        let name = Name::new(name);
        inputs().push(Input { name, path: None, text: Some(bytes) });
        Self { name, bytes }
    }
}

/// Reads a file that is not text, and has at `most` so many bytes.
pub(crate) fn bytes(path: &Path, most: u64) -> Result<Vec<u8>> {
    record(path, None);
    open(path, most).and_then(|file| read_all(file, most)).with_context(|| unreadable(path))
}

/// Checks that a file which clang or flang will read is there.
pub(crate) fn admit(path: &Path) -> Result<()> {
    record(path, None);
    let is_folder = fs::metadata(path).with_context(|| unreadable(path))?.is_dir();
    ensure!(!is_folder, "{}: it is a folder", unreadable(path));
    Ok(())
}

/// The text of the file that a location names, if it can still be had.
pub(crate) fn source(name: Name) -> Option<&'static [u8]> {
    let known = inputs().iter().filter(|input| input.name == name).find_map(|input| input.text);
    // A location may name anything, and a pipe or a device would keep Weft waiting.
    let file = || Some(Path::new(&*name)).filter(|path| path.is_file());
    known.or_else(|| open(file()?, MAX_TEXT_BYTES).and_then(decode).ok())
}

/// The input that `path` is another name for, if any.
pub(crate) fn same_as(path: &Path) -> Option<Name> {
    let identity = |path: &Path| fs::metadata(path).ok().map(|it| (it.dev(), it.ino()));
    let own = identity(path)?;
    let is_it = |input: &&Input| input.path.as_deref().and_then(identity) == Some(own);
    inputs().iter().find(is_it).map(|input| input.name)
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// A byte-order mark names the encoding. Other bytes stay as they are, for a string may hold any.
fn decode(reader: impl Read) -> io::Result<&'static [u8]> {
    let bytes: &[u8] = read_all(reader, MAX_TEXT_BYTES)?.leak();
    Ok(match Encoding::for_bom(bytes) {
        None => bytes,
        Some((encoding, mark)) if encoding == UTF_8 => &bytes[mark..],
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned().leak().as_bytes(),
    })
}

fn open(path: &Path, most: u64) -> io::Result<File> {
    let file = File::open(path)?;
    if file.metadata()?.len() > most { Err(too_large(most)) } else { Ok(file) }
}

/// A pipe or a device may have no end.
fn read_all(reader: impl Read, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let size = reader.take(most + 1).read_to_end(&mut bytes)?;
    if size as u64 > most { Err(too_large(most)) } else { Ok(bytes) }
}

fn too_large(most: u64) -> io::Error {
    let cause = format!("it is larger than {} MiB, the limit for such a file", most >> 20);
    io::Error::new(ErrorKind::FileTooLarge, cause)
}
