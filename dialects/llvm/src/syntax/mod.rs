//! The parts of MLIR's syntax that a format cannot state.

pub(crate) mod call;
pub(crate) mod control;
pub(crate) mod symbol;
pub(crate) mod types;
pub(crate) mod value;

/// Pairs a parser with a printer.
macro_rules! custom {
    ($parse:expr, $print:expr $(,)?) => {
        weftc_core::declare::Syntax::Custom { parse: $parse, print: $print }
    };
}
use custom;
