//! A compiler from C, C++, Fortran, LLVM IR and MLIR to a reconfigurable dataflow array.
//!
//! This library is the whole `weftc` command. A binary that links further dialects or passes names
//! each of their crates with `use that_crate as _;`, and returns [`main`] from its own `main`.
//! The modules here are all that such a crate needs; `docs/extending.md` builds one.

mod advice;
mod bottleneck;
mod choices;
mod cli;
mod compile;
mod completions;
mod dot;
mod explore;
mod fabric;
mod frontend;
mod function;
mod host;
mod includes;
mod input;
mod interrupt;
mod job;
mod label;
mod opt;
mod output;
mod reference;
mod render;
mod report;
mod rtl;
mod run;
mod summary;
mod survey;
mod target;
mod temporary;
mod terminal;
mod witness;

use std::process::ExitCode;

// The linker drops a crate that nothing names, and with it the crate's registrations.
use {
    weftc_arith as _, weftc_complex_lowering as _, weftc_dataflow as _, weftc_execution_shape as _,
    weftc_fabric as _, weftc_fir as _, weftc_llvm as _, weftc_llzk as _, weftc_llzk_folding as _,
    weftc_math as _, weftc_memory as _, weftc_ownership as _, weftc_raise as _,
    weftc_schedule as _, weftc_search as _, weftc_special_math as _, weftc_structured as _,
    weftc_to_dataflow as _,
};

pub use {
    weftc_analysis as analysis, weftc_core as ir, weftc_core::inventory,
    weftc_fabric_model as fabric_model, weftc_narrowing as narrowing, weftc_passes as passes,
    weftc_rtl as fabric_rtl, weftc_simplify as simplify, weftc_specialize as specialize,
};

/// The ops that a pass may match and build.
pub mod dialects {
    pub use {
        weftc_arith as arith, weftc_complex as complex, weftc_dataflow as dataflow,
        weftc_llvm as llvm, weftc_llzk as llzk, weftc_math as math, weftc_sfu as sfu,
        weftc_structured as structured,
    };
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let command = match cli::parse() {
        Ok(command) => command,
        Err(status) => return status,
    };
    let failure = command.failure_status();
    // All that may block is the worker's, so that a signal is always heard.
    match interrupt::supervise(move || command.execute().inspect_err(render::report).ok()) {
        Ok(Ok(Some(status))) => match output::commit() {
            Ok(()) => return status,
            Err(error) => render::report(&error),
        },
        Ok(Ok(None)) => {}
        Ok(Err(_)) => terminal::eprint("internal error: this is a bug in Weft, not in its input\n"),
        Err(error) => terminal::eprint(&format!("error: cannot start: {error}\n")),
    }
    output::discard();
    failure
}
