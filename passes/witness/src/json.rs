//! A view of JSON text that keeps what a parsed tree loses: digits, repeated keys and places.

use serde::de::IgnoredAny;
use weftc_core::{Diagnostic, Loc, Name, Result};

/// One value within a document whose syntax is known to be right.
#[derive(Clone, Copy)]
pub(crate) struct Json<'a> {
    file: Name,
    document: &'a str,
    start: usize,
    end: usize,
}

impl<'a> Json<'a> {
    pub(crate) fn parse(file: Name, bytes: &'a [u8]) -> Result<Self> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let Some(document) = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0')) else {
            let error = Diagnostic::error(Loc::Unknown, format!("`{file}` is not UTF-8 text"));
            return Err(error.with_help("save it as UTF-8"));
        };
        // Skipping a value takes no stack, and rounds no number.
        if let Err(error) = serde_json::from_str::<IgnoredAny>(document) {
            let (line, column, text) = (error.line(), error.column(), error.to_string());
            let cause = text.split(" at line ").next().unwrap_or_default();
            let loc = Loc::point(file, line as u32, column as u32);
            return Err(Diagnostic::error(loc, format!("the inputs are not JSON: {cause}")));
        }
        let start = document.len() - document.trim_ascii_start().len();
        Ok(Self { file, document, start, end: document.trim_ascii_end().len() })
    }

    pub(crate) fn text(self) -> &'a str {
        &self.document[self.start..self.end]
    }

    pub(crate) fn loc(self) -> Loc {
        let before = &self.document[..self.start];
        let column = before.len() - before.rfind('\n').map_or(0, |newline| newline + 1);
        Loc::point(self.file, before.matches('\n').count() as u32 + 1, column as u32 + 1)
    }

    pub(crate) fn string(self) -> Option<String> {
        self.text().starts_with('"').then(|| serde_json::from_str(self.text()).ok())?
    }

    pub(crate) fn array(self) -> Option<Vec<Self>> {
        self.text().starts_with('[').then(|| self.children())
    }

    /// Each key with its value.
    pub(crate) fn object(self) -> Option<Vec<[Self; 2]>> {
        self.text().starts_with('{').then(|| self.children().as_chunks().0.to_vec())
    }

    /// A few words that say what this is.
    pub(crate) fn describe(self) -> String {
        const SHOWN: usize = 100;
        match self.text() {
            text if text.starts_with('{') => "an object".to_owned(),
            text if text.starts_with('[') => {
                format!("an array of length {}", self.children().len())
            }
            text if text.len() > SHOWN => {
                format!("{}...", &text[..text.floor_char_boundary(SHOWN)])
            }
            text => text.to_owned(),
        }
    }

    fn children(self) -> Vec<Self> {
        let (mut children, mut end, closer) = (Vec::new(), self.start + 1, self.end - 1);
        loop {
            let rest =
                self.document[end..closer].trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
            let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
            let Some(Ok(_)) = values.next() else { return children };
            let start = closer - rest.len();
            end = start + values.byte_offset();
            children.push(Self { start, end, ..self });
        }
    }
}
