//! Arithmetic cores: the datapaths that a unit is put together from.

mod divide;
mod elementary;
mod float;
mod integer;

/// One file of SystemVerilog.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct SourceFile {
    pub name: &'static str,
    pub text: &'static str,
}

/// The hardware for some ops that have a meaning. Register it with `inventory::submit!`.
///
/// Its module has these parameters and ports, and gives the bits of each op's meaning:
///
/// ```systemverilog
/// module NAME #(
///     // The timing that the unit declares for 64-bit types, and for those of at most 32 bits.
///     parameter int LATENCY = 1, INTERVAL = 1, NARROW_LATENCY = 1, NARROW_INTERVAL = 1
/// ) (
///     input  logic        clk,
///     input  logic        clear,         // forget what is under way
///     input  logic        start,         // take `a`, `b` and `c`; at most once in each interval
///     input  logic [ 5:0] op,            // the op's place in `ops`
///     input  logic [ 7:0] operand_type,  // an integer's width, or 65, 66, 67 for f16, f32, f64
///     input  logic [ 7:0] result_type,
///     input  logic [15:0] mode,
///     input  logic [63:0] a, b, c,       // zero-extended
///     output logic        ready,         // for one cycle, at most latency - 1 cycles after `start`
///     output logic [63:0] result,        // with `ready`; the unit truncates it to its type
///     output logic [ 1:0] trap           // with `start`: 1 division by zero, 2 division overflow
/// );
/// ```
///
/// `op`, the types and `mode` do not change during a launch. Results come in order, and a core
/// never stalls. With a latency of 1 it keeps no state, and may be started in every cycle.
#[derive(Debug)]
#[non_exhaustive]
pub struct Core {
    pub module: &'static str,
    /// By MLIR name.
    pub ops: &'static [&'static str],
    /// The files that the module needs, packages first. Cores may share files.
    pub sources: &'static [SourceFile],
}

inventory::collect!(Core);

impl Core {
    pub const fn new(
        module: &'static str,
        ops: &'static [&'static str],
        sources: &'static [SourceFile],
    ) -> Self {
        Self { module, ops, sources }
    }

    /// The core that runs `op`, and the op's number there.
    pub fn serving(op: &str) -> Option<(&'static Self, usize)> {
        inventory::iter::<Self>
            .into_iter()
            .find_map(|core| Some((core, core.ops.iter().position(|&own| own == op)?)))
    }
}

/// A file of this crate's `sv` folder.
macro_rules! source {
    ($name:literal) => {
        $crate::SourceFile {
            name: $name,
            text: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/sv/", $name)),
        }
    };
}
pub(crate) use source;
