//! The module of a kind of switch: a full crossbar of valid/ready channels.
//!
//! Each channel has ports of its own. With one wide vector, a simulator would copy all of it
//! whenever one token changed.

use super::text::{
    Direction::{In, Out},
    Module, put,
};

const SUMMARY: &str = "\
A full crossbar. Each sink selects one source, and a source is ready when all of its sinks are.
A source raises `valid` only while it is ready, so a token reaches all of its sinks or none.";

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Switch {
    /// The width of each, in the order in which the image counts them.
    pub(super) sources: Vec<u32>,
    /// The width of each, and the address of its control register.
    pub(super) sinks: Vec<(u32, u32)>,
}

impl Switch {
    pub(super) fn module(&self, name: &str) -> Module {
        let mut module = Module::new(name, SUMMARY).with_loops();
        let bits = self.select_bits();
        let choices = 1 << bits;
        module.ports(&[
            (In, 1, "clk"),
            (In, 1, "reset"),
            (In, 1, "configure"),
            (In, 16, "address"),
        ]);
        module.ports(&[(In, bits, "selection"), (Out, 1, "moving")]);

        put!(module, "// Choice 0 is no source, and choice n + 1 is source n.");
        put!(module, "wire [63:0] data[{choices}];");
        module.signal(choices, "valid, blocked");
        put!(module);
        put!(module, "assign data[0] = 64'd0;");
        for (n, &width) in self.sources.iter().enumerate() {
            module.channel_ports(In, width, &format!("source{n}"));
            put!(module, "assign data[{}] = 64'(source{n}_data);", n + 1);
            put!(module, "assign source{n}_ready = !blocked[{}];", n + 1);
        }
        put!(
            module,
            "for (genvar n = {}; n < {choices}; n++) begin : g_none",
            self.sources.len() + 1
        );
        put!(module, "  assign data[n] = 64'd0;");
        put!(module, "end");
        let valid = (0..self.sources.len()).rev().map(|n| format!("source{n}_valid"));
        let valid: Vec<_> = valid.chain(["1'b0".into()]).collect();
        module.list(&format!("assign valid = {choices}'({{"), &valid, ",", "});");
        put!(module, "assign moving = |valid;");

        let mut blockers = Vec::new();
        for (n, &(width, address)) in self.sinks.iter().enumerate() {
            module.channel_ports(Out, width, &format!("sink{n}"));
            put!(module);
            module.signal(bits, format_args!("select{n}"));
            put!(module, "always_ff @(posedge clk)");
            put!(module, "  if (reset) select{n} <= '0;");
            put!(
                module,
                "  else if (configure && address == 16'h{address:03x}) select{n} <= selection;"
            );
            put!(module, "assign sink{n}_valid = valid[select{n}];");
            put!(module, "assign sink{n}_data = {width}'(data[select{n}]);");
            blockers.push(format!("{choices}'({{!sink{n}_ready}}) << select{n}"));
        }
        put!(module);
        module.any("blocked", &blockers);
        module.spare(if self.sinks.is_empty() {
            "blocked data[0] clk reset configure address selection"
        } else {
            "blocked"
        });
        module
    }

    pub(super) fn select_bits(&self) -> u32 {
        self.sources.len().max(1).ilog2() + 1
    }
}
