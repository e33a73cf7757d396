//! Writes SystemVerilog modules.

use std::fmt::{Display, Write};

const LINE_WIDTH: usize = 100;
const LOOP_WAIVER: &str = "//
// Bypassed tracks join switches into loops. A route is a tree, so no configuration closes one.
/* verilator lint_off UNOPTFLAT */
";

/// Adds one formatted line to the body of a [`Module`].
macro_rules! put {
    ($module:expr) => { $module.line("") };
    ($module:expr, $($format:tt)+) => { $module.line(format_args!($($format)+)) };
}
pub(super) use put;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    In,
    Out,
}

/// A port of a group that several modules have.
pub(super) type Port = (Direction, u32, &'static str);

/// A module that is being written.
pub(super) struct Module {
    name: String,
    /// The comments before it.
    heading: String,
    ports: Vec<String>,
    body: String,
}

impl Module {
    pub(super) fn new(name: impl Into<String>, summary: impl AsRef<str>) -> Self {
        let heading = summary.as_ref().lines().map(|line| format!("// {line}\n")).collect();
        Self { name: name.into(), heading, ports: Vec::new(), body: String::new() }
    }

    /// Waives the loops that tracks form, for a module that they pass through.
    pub(super) fn with_loops(mut self) -> Self {
        self.heading += LOOP_WAIVER;
        self
    }

    pub(super) fn port(&mut self, direction: Direction, width: u32, name: impl Display) {
        let direction = if direction == Direction::In { "input " } else { "output" };
        self.ports.push(format!("    {direction} logic {}{name}", range(width)));
    }

    pub(super) fn ports(&mut self, ports: &[Port]) {
        ports.iter().for_each(|&(direction, width, name)| self.port(direction, width, name));
    }

    /// The ports of a channel whose tokens go in `direction`.
    pub(super) fn channel_ports(&mut self, direction: Direction, width: u32, name: &str) {
        let back = if direction == Direction::In { Direction::Out } else { Direction::In };
        self.port(direction, 1, format_args!("{name}_valid"));
        self.port(direction, width, format_args!("{name}_data"));
        self.port(back, 1, format_args!("{name}_ready"));
    }

    pub(super) fn signal(&mut self, width: u32, name: impl Display) {
        put!(self, "logic {}{name};", range(width));
    }

    pub(super) fn channel(&mut self, width: u32, name: &str) {
        put!(self, "logic {name}_valid, {name}_ready; logic {}{name}_data;", range(width));
    }

    pub(super) fn line(&mut self, line: impl Display) {
        let line = line.to_string();
        let indent = if line.is_empty() { "" } else { "  " };
        writeln!(self.body, "{indent}{line}").expect("a string takes any text");
    }

    /// Writes `items` between `open` and `close`, on as few lines as hold them.
    pub(super) fn list(&mut self, open: &str, items: &[String], separator: &str, close: &str) {
        let whole = format!("{open}{}{close}", items.join(&format!("{separator} ")));
        if whole.len() + 2 <= LINE_WIDTH {
            return self.line(whole);
        }
        self.line(open.trim_end());
        let mut line = String::new();
        for (place, item) in (1..).zip(items) {
            if !line.is_empty() && line.len() + item.len() + 8 > LINE_WIDTH {
                put!(self, "   {}", std::mem::take(&mut line));
            }
            line += &format!(" {item}{}", if place < items.len() { separator } else { "" });
        }
        put!(self, "   {line}");
        self.line(close);
    }

    /// Drives `name` with the OR of `terms`.
    pub(super) fn any(&mut self, name: &str, terms: &[String]) {
        match terms {
            [] => put!(self, "assign {name} = '0;"),
            [term] => put!(self, "assign {name} = {term};"),
            _ => self.list(&format!("assign {name} = ("), terms, " |", ");"),
        }
    }

    /// Tells a linter that some of these signals' bits may have no use in this module.
    pub(super) fn spare(&mut self, signals: &str) {
        let signals: Vec<_> = signals.split_whitespace().map(String::from).collect();
        self.list("wire unused = &{", &signals, ",", "};");
    }

    pub(super) fn instance(&mut self, module: &str, name: &str, wiring: &Wiring) {
        self.list(&format!("{module} {name} ("), &wiring.0, ",", ");");
    }

    /// Its file's name and text.
    pub(super) fn finish(self) -> (String, String) {
        let Self { name, heading, ports, body } = self;
        let text =
            format!("{heading}module {name} (\n{}\n);\n{body}endmodule\n", ports.join(",\n"));
        (format!("{name}.sv"), text)
    }
}

/// The connections of an instance.
#[derive(Default)]
pub(super) struct Wiring(Vec<String>);

impl Wiring {
    /// Joins each of these ports to the signal of its name.
    pub(super) fn same(ports: &str) -> Self {
        Self(ports.split_whitespace().map(|port| format!(".{port}")).collect())
    }

    pub(super) fn same_as(ports: &[Port]) -> Self {
        Self(ports.iter().map(|(_, _, port)| format!(".{port}")).collect())
    }

    pub(super) fn join(&mut self, port: impl Display, signal: impl Display) -> &mut Self {
        self.0.push(format!(".{port}({signal})"));
        self
    }

    pub(super) fn channel(&mut self, port: &str, signal: &str) -> &mut Self {
        let parts =
            ["valid", "data", "ready"].map(|part| format!(".{port}_{part}({signal}_{part})"));
        self.0.extend(parts);
        self
    }
}

fn range(width: u32) -> String {
    if width == 1 { String::new() } else { format!("[{}:0] ", width - 1) }
}

/// What is safe of a name from a Fabric file, in an identifier, a comment or a file's name.
pub(crate) fn harmless(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name: String = words.collect::<Vec<_>>().join("_").chars().take(32).collect();
    if name.is_empty() { "unnamed".into() } else { name.trim_end_matches('_').into() }
}
