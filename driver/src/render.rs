//! Diagnostics as the user sees them: `file:line:column: error: cause`, and then the source line.

use annotate_snippets::{
    AnnotationKind, Group, Level, Renderer, Snippet,
    renderer::{AnsiColor, Style},
};
use weftc_core::{Diagnostic, Loc, Map, Name, Set, Severity, SourcePoint};

use crate::{
    input,
    summary::count,
    terminal::{self, one_line, printable},
};

/// The first notes show the pattern, and thousands may follow.
const MAX_NOTES: usize = 32;
/// The bytes on each side of a place that the renderer gets. It shows fewer, but is slow to cut.
const REACH: usize = 512;

/// Prints a command's failure to stderr. Context around a diagnostic follows it as notes.
pub(crate) fn report(error: &anyhow::Error) {
    let diagnostic = match error.downcast_ref::<Diagnostic>() {
        Some(cause) => (error.chain().take_while(|link| !link.is::<Diagnostic>()))
            .fold(cause.clone(), |cause, link| cause.with_note(Loc::Unknown, link.to_string())),
        None => match format!("{error:#}").rsplit_once("\nhelp: ") {
            Some((cause, help)) => Diagnostic::error(Loc::Unknown, cause).with_help(help),
            None => Diagnostic::error(Loc::Unknown, format!("{error:#}")),
        },
    };
    Printer::default().show(&diagnostic);
}

/// Prints diagnostics to stderr. It reads each file that they name once.
#[derive(Default)]
pub(crate) struct Printer {
    lines: Map<Name, Vec<&'static [u8]>>,
    /// The places whose line the current diagnostic has shown.
    shown: Set<SourcePoint>,
}

#[derive(Clone, Copy)]
enum Label {
    Error,
    Bug,
    Note,
    Help,
}

impl Printer {
    pub(crate) fn show(&mut self, diagnostic: &Diagnostic) {
        self.shown.clear();
        let is_bug = diagnostic.severity() == Severity::Internal;
        let label = if is_bug { Label::Bug } else { Label::Error };
        self.entry(diagnostic.loc(), label, diagnostic.message());
        // A note without a place sums up, so only those with one are left out.
        let (mut placed, notes) = (0, diagnostic.notes());
        for run in notes.chunk_by(|a, b| a.loc.source() == b.loc.source() && a.message == b.message)
        {
            let note = &run[0];
            let has_place = note.loc.source().is_some();
            placed += usize::from(has_place);
            if !has_place || placed <= MAX_NOTES {
                let times = (run.len() > 1).then(|| format!(" ({} times)", run.len()));
                let message = format!("{}{}", note.message, times.unwrap_or_default());
                self.entry(note.loc, Label::Note, &message);
            }
        }
        if placed > MAX_NOTES {
            let more = count(placed - MAX_NOTES, "more note");
            self.entry(Loc::Unknown, Label::Note, &format!("left out {more}"));
        }
        if is_bug {
            self.entry(Loc::Unknown, Label::Note, "this is a bug in Weft, not in its input");
        }
        if let Some(help) = diagnostic.help() {
            self.entry(Loc::Unknown, Label::Help, help);
        }
    }

    fn entry(&mut self, loc: Loc, label: Label, message: &str) {
        let (label, level, colour) = match label {
            Label::Error => ("error", Level::ERROR, AnsiColor::BrightRed),
            Label::Bug => ("internal error", Level::ERROR, AnsiColor::BrightRed),
            Label::Note => ("note", Level::NOTE, AnsiColor::BrightGreen),
            Label::Help => ("help", Level::HELP, AnsiColor::BrightCyan),
        };
        let (style, renderer) = match terminal::has_colour() {
            true => (colour.on_default().bold(), Renderer::styled()),
            false => (Style::new(), Renderer::plain()),
        };
        let mut text = format!("{style}{label}{style:#}: {}\n", printable(message));
        if let Some(point) = loc.source() {
            text = format!("{}: {text}", one_line(&point.to_string()));
            if let Some(line) = self.line(point).filter(|_| self.shown.insert(point)) {
                text += &(snippet(point, line, level, &renderer) + "\n");
            }
        }
        terminal::eprint(&text);
    }

    fn line(&mut self, point: SourcePoint) -> Option<&'static [u8]> {
        let read = || {
            let text = input::source(point.file).unwrap_or_default();
            text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end).collect()
        };
        let lines = self.lines.entry(point.file).or_insert_with(read);
        lines.get((point.line as usize).checked_sub(1)?).copied().filter(|line| !line.is_empty())
    }
}

fn snippet(point: SourcePoint, line: &[u8], level: Level, renderer: &Renderer) -> String {
    let column = match point.column as usize {
        0 => line.len() - line.trim_ascii_start().len(),
        column => line.len().min(column - 1),
    };
    let (first, end) = (column.saturating_sub(REACH), line.len().min(column + REACH));
    let shown = |bytes| printable(&String::from_utf8_lossy(bytes));
    let (before, line) = (shown(&line[first..column]), shown(&line[first..end]));
    let start = line.floor_char_boundary(before.len());
    let marker = AnnotationKind::Primary.span(start..start + token_length(&line[start..]));
    let snippet = Snippet::source(&line).line_start(point.line as usize).annotation(marker);
    renderer.render(&[Group::with_level(level).element(snippet)])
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
