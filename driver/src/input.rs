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
use weftc_core::Name;

const MAX_TEXT_BYTES: u64 = 256 << 20;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Text for one of Weft's readers. It is UTF-8 with no byte-order mark, though its comments and
/// strings may hold any bytes. As names do, it lasts as long as the process.
#[derive(Clone, Copy)]
pub(crate) struct Text {
    pub name: Name,
    pub bytes: &'static [u8],
}

/// What a message needs to show a line of a file.
pub(crate) struct Source {
    pub bytes: &'static [u8],
    /// How many columns a place on the first line has too many: clang counts a byte-order mark.
    pub excess_columns: u32,
}

struct Input {
    name: Name,
    path: Option<PathBuf>,
    /// What Weft's own reader was given.
    text: Option<Text>,
}

fn inputs() -> MutexGuard<'static, Vec<Input>> {
    static INPUTS: Mutex<Vec<Input>> = Mutex::new(Vec::new());
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn record(path: &Path, bytes: Option<&'static [u8]>) -> Input {
    let name = Name::new(&path.to_string_lossy());
    Input { name, path: Some(path.to_owned()), text: bytes.map(|bytes| Text { name, bytes }) }
}

fn unreadable(path: &Path) -> String {
    format!("cannot read `{}`", path.display())
}

impl Text {
    /// A file is read only once, as it may be a pipe.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let is_it = |input: &&Input| input.path.as_deref() == Some(path);
        if let Some(text) = inputs().iter().filter(is_it).find_map(|input| input.text) {
            return Ok(text);
        }
        let bytes = read_file(path, MAX_TEXT_BYTES).and_then(decode);
        let bytes = bytes.with_context(|| unreadable(path))?;
        let input = record(path, Some(bytes));
        let name = input.name;
        inputs().push(input);
        Ok(Self { name, bytes })
    }

    pub(crate) fn stdin() -> Result<Self> {
        let bytes = read_all(io::stdin(), 0, MAX_TEXT_BYTES)
            .and_then(decode)
            .context("cannot read stdin")?;
        Ok(Self::unfiled("<stdin>", bytes))
    }

    /// Text that has no file behind it.
    pub(crate) fn unfiled(name: &str, bytes: &'static [u8]) -> Self {
        let text = Self { name: Name::new(name), bytes };
        inputs().push(Input { name: text.name, path: None, text: Some(text) });
        text
    }
}

/// Reads a file that is not text, and has at `most` so many bytes.
pub(crate) fn bytes(path: &Path, most: u64) -> Result<Vec<u8>> {
    inputs().push(record(path, None));
    read_file(path, most).with_context(|| unreadable(path))
}

/// Checks a file that clang or flang will read.
pub(crate) fn admit(path: &Path) -> Result<()> {
    inputs().push(record(path, None));
    let mut start = Vec::new();
    // To look into a pipe would take its bytes.
    if fs::metadata(path).map_or(true, |it| it.is_file() || it.is_dir()) {
        let read = File::open(path).and_then(|file| file.take(4).read_to_end(&mut start));
        read.with_context(|| unreadable(path))?;
    }
    ensure!(
        matches!(Encoding::of(&start), Encoding::Bytes),
        "{}: it is UTF-16 or UTF-32, which compilers do not read\nhelp: save it as UTF-8",
        unreadable(path)
    );
    Ok(())
}

/// The file that a location names, if it can still be had.
pub(crate) fn source(name: Name) -> Option<Source> {
    let inputs = inputs();
    let own = || inputs.iter().filter(|input| input.name == name);
    if let Some(text) = own().find_map(|input| input.text) {
        return Some(Source { bytes: text.bytes, excess_columns: 0 });
    }
    // A name is UTF-8, and the path that it stands for need not be.
    let is_it = |path: &&Path| {
        let spelt = |path: &Path| Path::new(&*path.to_string_lossy()).ends_with(name.as_str());
        path.to_str().is_none() && spelt(path)
    };
    let path = inputs.iter().filter_map(|input| input.path.as_deref()).find(is_it);
    let path = Some(path.unwrap_or(Path::new(&*name))).filter(|path| path.is_file())?;
    let bytes = read_file(path, MAX_TEXT_BYTES).ok()?;
    let excess = if bytes.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    Some(Source { bytes: decode(bytes).ok()?, excess_columns: excess as u32 })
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

fn read_file(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    read_all(&file, file.metadata()?.len(), most)
}

/// `size` is 0 for a pipe or a device, which may have no end.
fn read_all(reader: impl Read, size: u64, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if size <= most {
        bytes.reserve_exact(size as usize);
        if reader.take(most + 1).read_to_end(&mut bytes)? as u64 <= most {
            return Ok(bytes);
        }
    }
    let cause = format!("it is larger than {} MiB, the limit for such a file", most >> 20);
    Err(io::Error::new(ErrorKind::FileTooLarge, cause))
}

enum Encoding {
    /// UTF-8, or any other that agrees with ASCII.
    Bytes,
    Utf16(fn([u8; 2]) -> u16),
    /// UTF-32, or UTF-16 with no mark to say so.
    OtherWide,
}

impl Encoding {
    fn of(start: &[u8]) -> Self {
        match start {
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Self::OtherWide,
            [0xff, 0xfe, ..] => Self::Utf16(u16::from_le_bytes),
            [0xfe, 0xff, ..] => Self::Utf16(u16::from_be_bytes),
            [1..=255, 0, _, 0, ..] | [0, _, 0, 1..=255, ..] => Self::OtherWide,
            _ => Self::Bytes,
        }
    }
}

fn decode(mut bytes: Vec<u8>) -> io::Result<&'static [u8]> {
    let refusal =
        |cause| io::Error::new(ErrorKind::InvalidData, format!("{cause}\nhelp: save it as UTF-8"));
    match Encoding::of(&bytes) {
        Encoding::Bytes => {}
        Encoding::Utf16(unit) => {
            let (pairs, odd) = bytes.as_chunks();
            let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
            let text: Option<String> = Result::ok(text).filter(|_| odd.is_empty());
            bytes = text.ok_or_else(|| refusal("it is damaged UTF-16"))?.into_bytes();
        }
        Encoding::OtherWide => {
            return Err(refusal("it looks like UTF-32, or UTF-16 with no byte-order mark"));
        }
    }
    // Where every line ends with CR alone, the first comment would otherwise hide all the rest.
    if !bytes.contains(&b'\n') {
        bytes.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
    }
    let bytes = &*bytes.leak();
    Ok(bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes))
}
