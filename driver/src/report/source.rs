//! The lines of source that the page shows: those that something points at, and a few around them.

use std::collections::BTreeSet;

use serde::Serialize;
use weftc_core::{Loc, Map, Name};

/// The lines shown before and after each that is pointed at.
const CONTEXT: usize = 2;
/// A shorter gap between two excerpts is shown too.
const LEAST_GAP: usize = 8;
/// The characters after which a line is cut.
const LONGEST_LINE: usize = 400;

/// The index of a file, and a line in it.
#[derive(Serialize, Clone, Copy)]
pub(super) struct Place(usize, u32);

/// The lines that are pointed at, in each file.
#[derive(Default)]
pub(super) struct Sources(Map<Name, BTreeSet<usize>>);

#[derive(Serialize)]
pub(super) struct FileData {
    name: &'static str,
    /// Empty if it cannot be read.
    excerpts: Vec<Excerpt>,
}

#[derive(Serialize)]
struct Excerpt {
    first: usize,
    text: Vec<String>,
}

impl Sources {
    pub(super) fn place(&mut self, loc: Loc) -> Option<Place> {
        let point = loc.source().filter(|point| point.line > 0)?;
        let entry = self.0.entry(point.file);
        let file = entry.index();
        entry.or_default().insert(point.line as usize);
        Some(Place(file, point.line))
    }

    pub(super) fn excerpts(&self) -> Vec<FileData> {
        let file = |(&name, wanted): (&Name, _)| FileData {
            name: name.as_str(),
            excerpts: crate::input::source(name)
                .map_or_else(Vec::new, |text| excerpts(text, wanted)),
        };
        self.0.iter().map(file).collect()
    }
}

fn excerpts(text: &[u8], wanted: &BTreeSet<usize>) -> Vec<Excerpt> {
    let mut spans: Vec<(usize, usize)> = Vec::new();
    for line in wanted {
        let (first, last) = (line.saturating_sub(CONTEXT).max(1), line + CONTEXT);
        match spans.last_mut() {
            Some((_, end)) if first <= *end + LEAST_GAP => *end = last,
            _ => spans.push((first, last)),
        }
    }
    let (mut lines, mut next) = (text.split_inclusive(|&byte| byte == b'\n'), 1);
    let excerpt = |(first, last): (usize, usize)| {
        let text = lines.by_ref().skip(first - next).take(last + 1 - first).map(shown).collect();
        next = last + 1;
        Excerpt { first, text }
    };
    spans.into_iter().map(excerpt).filter(|excerpt| !excerpt.text.is_empty()).collect()
}

fn shown(line: &[u8]) -> String {
    let line = String::from_utf8_lossy(line.trim_ascii_end());
    match line.char_indices().nth(LONGEST_LINE) {
        Some((cut, _)) => format!("{}…", &line[..cut]),
        None => line.into_owned(),
    }
}
