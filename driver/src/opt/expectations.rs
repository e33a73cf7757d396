//! `--verify-diagnostics`: comments such as `// expected-error @+1 {{part of the message}}`.
//!
//! The place is the comment's own line, `@+N`, `@-N`, `@above`, `@below` or `@unknown`. After
//! `expected-error-re`, each inner `{{...}}` is a regular expression. Every error must be
//! expected; a note may be.

use std::sync::LazyLock;

use regex_lite::Regex;
use weftc_core::{Diagnostic, Loc, Name, Result, Severity, fail};

use super::Part;

static COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    let place = r"(?:@([+-]\d+|above|below|unknown))?";
    let pattern = format!(r"expected-(error|note|remark|warning)(-re)? *{place} *\{{\{{(.*)\}}\}}");
    Regex::new(&pattern).expect("the pattern is well formed")
});

struct Expectation {
    comment: Loc,
    kind: String,
    /// `None` for a diagnostic that has no place in this file.
    line: Option<u32>,
    text: String,
    pattern: Regex,
    is_met: bool,
}

/// Everything by which `actual` differs from what the comments in `part` announce.
pub(super) fn mismatches(file: Name, part: Part, actual: &[Diagnostic]) -> Vec<Diagnostic> {
    let mut expectations = match read(file, part) {
        Ok(expectations) => expectations,
        Err(error) => return vec![error],
    };
    let mut meet = |kind: &str, loc: Loc, message: &str| {
        let line = loc.source().filter(|point| point.file == file).map(|point| point.line);
        let fitting = expectations
            .iter_mut()
            .filter(|own| own.kind == kind && own.line == line && own.pattern.is_match(message));
        fitting.map(|own| own.is_met = true).count() > 0
    };
    let mut mismatches = Vec::new();
    for error in actual {
        if error.severity() == Severity::Internal {
            mismatches.push(error.clone());
        } else if !meet("error", error.loc(), error.message()) {
            let message = format!("unexpected error: {}", error.message());
            mismatches.push(Diagnostic::error(error.loc(), message));
        }
        for note in error.notes() {
            meet("note", note.loc, &note.message);
        }
    }
    mismatches.extend(expectations.iter().filter(|own| !own.is_met).map(|own| {
        let message = format!("expected {} \"{}\" was not produced", own.kind, own.text);
        Diagnostic::error(own.comment, message)
    }));
    mismatches
}

fn read(file: Name, part: Part) -> Result<Vec<Expectation>> {
    let text = String::from_utf8_lossy(part.text);
    let lines: Vec<_> =
        (part.line_offset + 1..).zip(text.lines().map(|line| COMMENT.captures(line))).collect();
    let mut expectations = Vec::new();
    for (index, (number, captures)) in lines.iter().enumerate() {
        let Some(captures) = captures else { continue };
        let comment =
            Loc::point(file, *number, captures.get(0).map_or(0, |all| all.start() as u32 + 1));
        let is_plain = |line: &&(u32, Option<_>)| line.1.is_none();
        let line = match captures.get(3).map(|place| place.as_str()) {
            None => Some(*number),
            Some("unknown") => None,
            Some("above") => Some(lines[..index].iter().rfind(is_plain).map_or(0, |line| line.0)),
            Some("below") => Some(lines[index..].iter().find(is_plain).map_or(0, |line| line.0)),
            Some(offset) => Some(number.saturating_add_signed(offset.parse().unwrap_or(i32::MAX))),
        };
        let text = captures[4].to_owned();
        let source =
            if captures.get(2).is_some() { splice(&text) } else { regex_lite::escape(&text) };
        let Ok(pattern) = Regex::new(&source) else {
            fail!(comment, "`{source}` is not a regular expression");
        };
        let kind = captures[1].to_owned();
        expectations.push(Expectation { comment, kind, line, text, pattern, is_met: false });
    }
    Ok(expectations)
}

/// The regular expression for literal text with `{{expressions}}` in it.
fn splice(mut text: &str) -> String {
    let mut source = String::new();
    while let Some((literal, (expression, rest))) =
        text.split_once("{{").and_then(|(literal, rest)| Some((literal, rest.split_once("}}")?)))
    {
        source += &format!("{}(?:{expression})", regex_lite::escape(literal));
        text = rest;
    }
    source + &regex_lite::escape(text)
}
