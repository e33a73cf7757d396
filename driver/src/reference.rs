//! `weftc reference`: Markdown pages that follow from the declarations linked into this driver.

use weftc_core::{
    Effect, Map, OpDef,
    declare::{Arity, Syntax, ValueGroup},
};
use weftc_passes::{Role, StepDef};

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Page {
    /// Every op, by dialect
    Ops,
    /// Every pass and generator
    Passes,
}

const ORIGIN: &str = "Generated from the declarations: `cargo xtask bless` rewrites this page.";

impl Page {
    pub(crate) fn text(self) -> String {
        match self {
            Self::Ops => ops(),
            Self::Passes => passes(),
        }
    }
}

fn ops() -> String {
    let mut defs: Vec<_> = OpDef::all().collect();
    defs.sort_by_key(|def| (def.dialect(), def.name));
    let dialects = || defs.chunk_by(|a, b| a.dialect() == b.dialect());
    let links = dialects().map(|defs| format!("[{0}](#{0})", defs[0].dialect()));
    let mut text = format!(
        "# Op reference\n\n{ORIGIN}\n\n\
         `?` marks what is optional, and `...` any number. Syntax is in the language of MLIR's \
         `assemblyFormat`.\nAn op *with a meaning* can be folded, interpreted and given a Fabric \
         unit.\n\nDialects: {}.\n",
        list(links)
    );
    for defs in dialects() {
        text += &format!(
            "\n## {}\n\n| Op | Summary | Parts | Traits | Syntax |\n|---|---|---|---|---|\n",
            defs[0].dialect()
        );
        let mut first_with = Map::default();
        for def in defs {
            // The ops of a family share long cells, which only the first of them spells out.
            let [parts, syntax] = [parts(def), syntax(def)].map(|cell| {
                let first = *first_with.entry(cell.clone()).or_insert(def.name);
                let reference = format!("as `{first}`");
                if first != def.name && reference.len() < cell.len() { reference } else { cell }
            });
            text += &row(&[&code(def.name), def.doc, &parts, &traits(def), &syntax]);
        }
    }
    text
}

fn parts(def: &OpDef) -> String {
    let values = |groups: &[ValueGroup]| {
        slots(groups.iter().map(|group| (group.name, group.arity, group.constraint.summary)))
    };
    let attrs = def.attrs.iter().map(|slot| (slot.name, slot.arity, slot.constraint.summary));
    let names = |names: &[&str]| list(names.iter().copied().map(code));
    let parts = [
        ("Operands", values(def.operands)),
        ("Results", values(def.results)),
        ("Attributes", slots(attrs)),
        ("Regions", names(def.regions)),
        ("Successors", names(def.successors)),
        ("Only in", names(def.parents)),
    ];
    let present = parts.iter().filter(|(_, items)| !items.is_empty());
    present.map(|(title, items)| format!("*{title}* {items}")).collect::<Vec<_>>().join("<br>")
}

/// Names with their constraints. Neighbours that share a constraint state it once.
fn slots(slots: impl Iterator<Item = (&'static str, Arity, &'static str)>) -> String {
    let name = |&(name, arity, _): &(&str, Arity, &str)| match arity {
        Arity::One => code(name),
        Arity::Optional => format!("`{name}`?"),
        Arity::Many => format!("`{name}`..."),
    };
    let slots: Vec<_> = slots.collect();
    let runs = slots.chunk_by(|a, b| a.2 == b.2);
    let runs = runs.map(|run| format!("{}: {}", list(run.iter().map(name)), run[0].2));
    runs.collect::<Vec<_>>().join("; ")
}

fn traits(def: &OpDef) -> String {
    let effect = match def.effect {
        Effect::Pure => "pure",
        Effect::MayTrap => "may trap",
        Effect::Read => "reads",
        Effect::Write => "writes",
        Effect::Allocate => "allocates",
        Effect::Regions => "effects of its regions",
        _ => "any effect",
    };
    let flags = def.traits.iter_names().map(|(name, _)| name.to_lowercase().replace('_', " "));
    let meaning = def.meaning.map(|_| "with a meaning".to_owned());
    list([effect.to_owned()].into_iter().chain(flags).chain(meaning))
}

fn syntax(def: &OpDef) -> String {
    match def.syntax {
        // A format has runs of up to two backticks.
        Syntax::Format(format) => format!("``` {format} ```"),
        Syntax::Generic => "generic".to_owned(),
        _ => "custom".to_owned(),
    }
}

fn passes() -> String {
    let mut text = format!("# Pass reference\n\n{ORIGIN}\n");
    for def in StepDef::all() {
        let aliases = match def.aliases {
            [] => String::new(),
            aliases => format!(", also named {}", list(aliases.iter().copied().map(code))),
        };
        let role = match def.role {
            Role::Pass(_) => "A pass",
            Role::Generator(_) => "A generator",
            Role::Gate(_) => "The gate",
        };
        text += &format!("\n## `{}`\n\n{role}{aliases}. {}.\n", def.name, def.description);
        if !def.options.is_empty() {
            text += "\n| Option | Effect |\n|---|---|\n";
        }
        for option in def.options {
            let required = if option.is_required { ", required" } else { "" };
            let repeated = if option.is_repeated { ", may be repeated" } else { "" };
            let usage = format!("`{}={}`{required}{repeated}", option.name, option.kind);
            text += &row(&[&usage, option.description]);
        }
    }
    text
}

/// A row of a table, in which a cell may hold neither a bare `|` nor a line break.
fn row(cells: &[&str]) -> String {
    let cell = |text: &&str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let cells: Vec<_> = cells.iter().map(|text| cell(text).replace('|', "\\|")).collect();
    format!("| {} |\n", cells.join(" | "))
}

fn code(text: &str) -> String {
    format!("`{text}`")
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
