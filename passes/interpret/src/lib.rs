//! An exact interpreter for structured programs and control-flow graphs.
//!
//! Each function is translated once to a flat register form. Scalar arithmetic is the ops' own
//! [`Computation`](weftc_core::eval::Computation), so every level of Weft agrees bit for bit.
//!
//! Values cross the interface as words. A scalar is its bits; a struct, array, vector or complex
//! number is its scalars in order; a memref is its base address and then the size of every dimension.

mod arena;
mod code;
mod execute;
mod globals;
mod special;
mod translate;
mod words;

use weftc_complex_lowering::Routine;
use weftc_core::{Diagnostic, Loc, Name, Program, Result, eval::Memory, fail};

pub use arena::Arena;
pub use special::Evaluation;
pub use weftc_execution_shape::Shape;
pub use words::{places_of, scalars_of};

use crate::code::Function;

/// The world that a program runs in.
pub trait Host: Memory {
    /// Storage for an `alloca` or `alloc`; `None` if there is no room.
    fn allocate(&mut self, bytes: u64, alignment: u64) -> Option<u64>;

    /// Gives back what [`Self::allocate`] gave. Allocas come back last in, first out.
    fn free(&mut self, address: u64);

    /// The address of a global or function.
    fn address_of(&mut self, symbol: Name) -> Result<u64>;

    /// Runs the `dataflow.graph` that has this symbol name.
    fn launch(&mut self, graph: Name, _arguments: &[u64]) -> Result<Vec<u64>> {
        fail!(Loc::Unknown, "nothing here can run the graph @{graph}")
    }

    /// Calls one of the C library's complex functions, on the words of its arguments.
    fn complex_function(&mut self, routine: Routine, _arguments: &[u64]) -> Result<Vec<u64>> {
        fail!(Loc::Unknown, "nothing here can call `{}`", routine.name)
    }

    /// The bits to go on with, after a special-math unit's op.
    fn special(&mut self, evaluation: &Evaluation) -> Result<u64> {
        Ok(evaluation.result())
    }

    /// Says that the op at `loc` has just written these bytes.
    fn stored(&mut self, _address: u64, _bytes: u64, _loc: Loc) {}
}

/// One function and all that it calls, ready to run any number of times.
pub struct Interpreter {
    /// The entry comes first.
    functions: Vec<Function>,
    fuel: Option<u64>,
}

impl Interpreter {
    /// Translates the function with the symbol name `entry` in a verified program. An unresolved
    /// `fmuladd` follows `shape`. An op that cannot be interpreted fails only if it is reached.
    pub fn new(program: &Program, entry: Name, shape: Option<Shape>) -> Result<Self> {
        Ok(Self { functions: translate::reachable_from(program, entry, shape)?, fuel: None })
    }

    /// Stops each call after this many branches and calls.
    pub fn with_fuel(self, fuel: u64) -> Self {
        Self { fuel: Some(fuel), ..self }
    }

    /// Runs the entry. A trap is an error that names the op and has its location.
    pub fn call<H: Host + ?Sized>(&self, arguments: &[u64], host: &mut H) -> Result<Vec<u64>> {
        let Function { name, loc, parameters, .. } = &self.functions[0];
        let (expected, given) = (parameters.len(), arguments.len());
        if expected != given {
            let message = format!("@{name} takes {expected} words of arguments, not {given}");
            return Err(Diagnostic::error(*loc, message));
        }
        execute::run(&self.functions, arguments, self.fuel, host)
    }
}
