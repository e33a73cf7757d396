//! The groups of ports that run through the hierarchy.

use super::text::{
    Direction::{In, Out},
    Port,
};

/// What every tile and unit gets.
pub(super) const BROADCAST: &[Port] = &[
    (In, 1, "clk"),
    (In, 1, "reset"),
    (In, 1, "clear"),
    (In, 64, "config_data"),
    (In, 1, "argument_valid"),
    (In, 16, "argument_index"),
    (In, 64, "argument_data"),
    (In, 16, "result_index"),
];

/// What units report, and each level above them gathers with an OR.
pub(super) const STATUS: &[Port] =
    &[(Out, 1, "active"), (Out, 1, "unfinished"), (Out, 64, "result_data")];

/// Between a memory port and the crossbar.
pub(super) const BANK: &[Port] = &[
    (Out, 16, "bank_claim"),
    (Out, 1, "bank_write"),
    (Out, 61, "bank_word"),
    (Out, 8, "bank_mask"),
    (Out, 64, "bank_wdata"),
    (In, 1, "bank_grant"),
    (In, 64, "bank_rdata"),
    (In, 1, "bank_error"),
];

/// Between the crossbar and one bank of memory.
pub(super) const MEMORY: &[Port] = &[
    (Out, 1, "mem_valid"),
    (Out, 1, "mem_write"),
    (Out, 61, "mem_word"),
    (Out, 8, "mem_mask"),
    (Out, 64, "mem_wdata"),
    (In, 1, "mem_ready"),
    (In, 64, "mem_rdata"),
    (In, 1, "mem_error"),
];

/// The names of some ports, with spaces between.
pub(super) fn names(ports: &[Port]) -> String {
    ports.iter().map(|&(_, _, name)| name).collect::<Vec<_>>().join(" ")
}
