//! Graphs in Graphviz's DOT.

mod dataflow;
mod fabric;
mod lineage;

use std::fmt::Write;

pub(crate) use self::{
    dataflow::{graphs, mapped_graphs},
    fabric::fabric,
    lineage::lineage,
};

const FONT: &str = "Helvetica";
/// The colour of what the reader should look at first.
const ACCENT: &str = "#c0392b";

/// A `digraph` that is being written.
struct Dot(String);

impl Dot {
    fn new(name: &str, settings: &str) -> Self {
        let mut dot = Self(format!("digraph {} {{\n", quoted([name])));
        dot.line(format_args!("graph [fontname={FONT}, {settings}]"));
        dot.line(format_args!(
            "node [fontname={FONT}, fontsize=10, shape=box, style=filled, fillcolor=white]"
        ));
        dot.line(format_args!("edge [fontname={FONT}, fontsize=9, arrowsize=0.6]"));
        dot
    }

    fn line(&mut self, statement: std::fmt::Arguments) {
        let _ = writeln!(self.0, "  {statement}");
    }

    fn finish(self) -> String {
        self.0 + "}\n"
    }
}

/// A string that shows these lines as they are.
fn quoted(lines: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    // Graphviz cannot read a string of more than 16 KiB, nor would anyone.
    const MOST_CHARACTERS: usize = 200;
    let escape = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        '&' => "&amp;".to_owned(),
        _ if character.is_control() => char::REPLACEMENT_CHARACTER.to_string(),
        _ => character.to_string(),
    };
    let line = |text: &str| {
        let mut characters = text.chars();
        let kept: String = characters.by_ref().take(MOST_CHARACTERS).map(escape).collect();
        kept + characters.next().map_or("", |_| "...")
    };
    let lines: Vec<_> = lines.into_iter().map(|text| line(text.as_ref())).collect();
    format!("\"{}\"", lines.join("\\n"))
}
