//! Diagnostics as the user sees them: `file:line:column: error: cause`, and then the source line.

use std::{
    borrow::Cow,
    env, fs,
    io::{self, IsTerminal, Write},
};

use annotate_snippets::{
    AnnotationKind, Group, Level, Renderer, Snippet,
    renderer::{AnsiColor, Style},
};
use weftc_core::{Diagnostic, Loc, Name, Severity, SourcePoint};

/// Text that is already in memory, and may have no file behind it.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub(crate) name: Name,
    pub(crate) text: &'a [u8],
}

/// Prints a command's failure to stderr. Context around a diagnostic follows it as notes.
pub(crate) fn report(error: &anyhow::Error) {
    let Some(cause) = error.downcast_ref::<Diagnostic>() else {
        return eprint(&diagnostic(&Diagnostic::error(Loc::Unknown, format!("{error:#}"))));
    };
    let context = error.chain().take_while(|link| !link.is::<Diagnostic>());
    let noted = context.fold(cause.clone(), |d, link| d.with_note(Loc::Unknown, link.to_string()));
    eprint(&diagnostic(&noted));
}

/// Writes to stderr. If that is closed, there is nowhere left to complain.
pub(crate) fn eprint(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

/// The text for stderr, with a final newline.
pub(crate) fn diagnostic(diagnostic: &Diagnostic) -> String {
    diagnostic_in(diagnostic, None)
}

pub(crate) fn diagnostic_in(diagnostic: &Diagnostic, source: Option<Source>) -> String {
    let mut page = Page { text: String::new(), has_colour: wants_colour(), source };
    let is_bug = diagnostic.severity() == Severity::Internal;
    let label = if is_bug { "internal error" } else { "error" };
    page.entry(diagnostic.loc(), label, diagnostic.message());
    for note in diagnostic.notes() {
        page.entry(note.loc, "note", &note.message);
    }
    if is_bug {
        page.entry(Loc::Unknown, "note", "this is a bug in Weft, not in its input");
    }
    if let Some(help) = diagnostic.help() {
        page.entry(Loc::Unknown, "help", help);
    }
    page.text
}

fn wants_colour() -> bool {
    io::stderr().is_terminal()
        && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && env::var_os("TERM").is_none_or(|term| term != "dumb")
}

struct Page<'a> {
    text: String,
    has_colour: bool,
    source: Option<Source<'a>>,
}

impl Page<'_> {
    fn entry(&mut self, loc: Loc, label: &str, message: &str) {
        let (level, colour) = match label {
            "note" => (Level::NOTE, AnsiColor::BrightGreen),
            "help" => (Level::HELP, AnsiColor::BrightCyan),
            _ => (Level::ERROR, AnsiColor::BrightRed),
        };
        let style = if self.has_colour { colour.on_default().bold() } else { Style::new() };
        let place = loc.source().map(|point| format!("{point}: ")).unwrap_or_default();
        self.text += &format!("{place}{style}{label}{style:#}: {message}\n");
        if let Some(snippet) = loc.source().and_then(|point| self.snippet(point, level)) {
            self.text += &snippet;
            self.text.push('\n');
        }
    }

    fn snippet(&self, point: SourcePoint, level: Level) -> Option<String> {
        let text = match self.source {
            Some(source) if source.name == point.file => Cow::Borrowed(source.text),
            // A pipe or a device could not be read a second time.
            _ if fs::metadata(&*point.file).ok()?.is_file() => fs::read(&*point.file).ok()?.into(),
            _ => return None,
        };
        let index = (point.line as usize).checked_sub(1)?;
        let bytes = text.split(|&byte| byte == b'\n').nth(index)?.trim_ascii_end();
        let column = match point.column as usize {
            0 => bytes.len() - bytes.trim_ascii_start().len(),
            column => bytes.len().min(column - 1),
        };
        let line = String::from_utf8_lossy(bytes);
        let start = line.floor_char_boundary(String::from_utf8_lossy(&bytes[..column]).len());
        let marker = AnnotationKind::Primary.span(start..start + token_length(&line[start..]));
        let snippet = Snippet::source(&*line).line_start(index + 1).annotation(marker);
        let renderer = if self.has_colour { Renderer::styled() } else { Renderer::plain() };
        (!line.is_empty()).then(|| renderer.render(&[Group::with_level(level).element(snippet)]))
    }
}

/// The length of the name or number that `text` starts with, or else of its first character.
fn token_length(text: &str) -> usize {
    let is_part = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    match text.chars().next() {
        Some(first) if is_part(first) || "%@^#!".contains(first) => {
            let rest = &text[first.len_utf8()..];
            first.len_utf8() + rest.find(|c| !is_part(c)).unwrap_or(rest.len())
        }
        first => first.map_or(0, char::len_utf8),
    }
}
