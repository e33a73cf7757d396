//! Actors, loops and times as a sentence names them.

use weftc_dataflow::{ActorKind, Netlist};

use crate::{label, summary::count};

pub(super) struct Names<'a> {
    pub netlist: &'a Netlist,
    enclosing: Vec<Option<usize>>,
}

impl<'a> Names<'a> {
    pub(super) fn of(netlist: &'a Netlist) -> Self {
        Self { netlist, enclosing: weftc_mapper::enclosing_loops(netlist) }
    }

    pub(super) fn kind(&self, actor: usize) -> ActorKind {
        self.netlist.actors[actor].kind
    }

    /// Their headers, from the innermost.
    pub(super) fn loops_around(&self, actor: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.enclosing[actor], |&inner| self.enclosing[inner])
    }

    /// Whether `actor` is in the loop that has `header`, at any depth.
    pub(super) fn is_in(&self, actor: usize, header: usize) -> bool {
        self.loops_around(actor).any(|around| around == header)
    }

    pub(super) fn line(&self, actor: usize) -> Option<String> {
        label::line(self.netlist.actors[actor].loc)
    }

    /// "the loop at f.c:4"
    pub(super) fn looping(&self, header: usize) -> String {
        self.at("loop", header)
    }

    /// "the float add at f.c:5"
    pub(super) fn definite(&self, actor: usize) -> String {
        self.at(&self.noun(actor), actor)
    }

    fn at(&self, noun: &str, actor: usize) -> String {
        match self.line(actor) {
            Some(line) => format!("the {noun} at {line}"),
            None => format!("the {noun} of actor {actor}"),
        }
    }

    /// Whether it only steers tokens, and so stands for nothing in the source.
    pub(super) fn is_control(&self, actor: usize) -> bool {
        !matches!(
            self.kind(actor),
            ActorKind::Compute { .. } | ActorKind::Load(_) | ActorKind::Store(_)
        )
    }

    pub(super) fn noun(&self, actor: usize) -> String {
        let name = self.kind(actor).name();
        let noun = match name.rsplit('.').next().unwrap_or(name) {
            "stream" => "loop counter",
            "accumulate" => "running sum",
            _ if self.is_control(actor) => "loop control",
            short @ ("load" | "store" | "select") => short,
            "addf" => "float add",
            "subf" => "float subtract",
            "mulf" => "float multiply",
            "divf" => "float division",
            "fma" | "mixed_fma" => "fused multiply-add",
            "sqrt" => "square root",
            "addi" => "integer add",
            "subi" => "integer subtract",
            "muli" => "integer multiply",
            "divsi" | "divui" | "ceildivsi" | "ceildivui" | "floordivsi" => "integer division",
            "remsi" | "remui" | "remf" => "remainder",
            "cmpi" | "cmpf" | "icmp" | "scmp" | "ucmp" => "comparison",
            "isnan" | "isinf" | "isfinite" | "isnormal" | "fpclass" => "float test",
            "shli" | "shrsi" | "shrui" => "shift",
            "fshl" | "fshr" => "rotate or funnel shift",
            "bswap" => "byte swap",
            "bitreverse" => "bit reversal",
            "ctlz" | "cttz" | "ctpop" => "bit count",
            "sat" => "saturating operation",
            "negf" => "negation",
            "absf" | "absi" => "absolute value",
            "andi" => "`and`",
            "ori" => "`or`",
            "xori" => "`xor`",
            "minsi" | "minui" | "minnumf" | "minimumf" => "minimum",
            "maxsi" | "maxui" | "maxnumf" | "maximumf" => "maximum",
            "clampf" => "clamp",
            "ipowi" => "integer power",
            "extsi" | "extui" | "trunci" | "extf" | "truncf" | "sitofp" | "uitofp" | "fptosi"
            | "fptoui" | "bitcast" | "index_cast" | "index_castui" | "inttoptr" | "ptrtoint" => {
                "conversion"
            }
            // The rest go by the name that C has for them, or that their extension gave them.
            short => return format!("`{short}`"),
        };
        noun.to_owned()
    }
}

/// With one decimal, unless that is 0 or the number is large.
pub(super) fn cycles(number: f64) -> String {
    let text = format!("{number:.*}", usize::from(number < 100.0));
    count(text.strip_suffix(".0").unwrap_or(&text), "cycle")
}
