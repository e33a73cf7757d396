//! What Weft says to a person.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};

/// Writes to stderr as it is. If that is closed, there is nowhere left to complain.
pub(crate) fn eprint(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Whether stderr takes colours. This is clap's rule, so `NO_COLOR` and `CLICOLOR` hold for both.
pub(crate) fn has_colour() -> bool {
    AutoStream::choice(&io::stderr()) != ColorChoice::Never
}

/// Spells out each character that a terminal would obey or hide, but for tabs and line ends. Names and
/// lines from the user's files may hold any.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let is_spelt = match character {
            '\t' | '\n' => false,
            // These change the direction of what follows.
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => true,
            // These pass for a space, or for nothing.
            '\u{a0}' | '\u{200b}' | '\u{feff}' => true,
            _ => character.is_control(),
        };
        if is_spelt { shown.extend(character.escape_default()) } else { shown.push(character) }
    }
    shown
}

/// As [`printable`], for text that must stay on its line.
pub(crate) fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}
