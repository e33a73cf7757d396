//! The Ownership generator: chooses what runs on the Fabric, and wraps it in a Spatial region.
//!
//! This file takes the kernels that the user names, and [`discover`] finds them if there are none.
//! [`scope`] wraps any run of ops, and [`prepare`] rewrites what is inside until the lowering
//! accepts it, or says why it cannot. What it leaves of complex arithmetic is for [`complex`].

mod complex;
mod discover;
mod lookup;
mod prepare;
mod scope;

use std::fmt;

use weftc_core::{Diagnostic, Name, Op, Program, Result, Traits};
use weftc_passes::{Candidate, Choice, Context, Generator, Item, Offspring, OptionDef, StepDef};
use weftc_structured::SpatialRegion;

pub use complex::ComplexArithmetic;
pub use discover::{Discovered, Instrumented, Profile, Settled};
use lookup::source_name;
pub use lookup::{find_function, is_named};
pub use prepare::{by_squaring, intrinsic_op, is_library_sincos, library_op};

inventory::submit!(
    StepDef::generator("ownership", "Chooses what runs on the Fabric", |options| {
        Box::new(Ownership { kernels: options.texts("kernel").map(Name::new).collect() })
    })
    .options(
        const {
            &[OptionDef::text(
                "kernel",
                "A function to put on the Fabric whole, by its source name; with none, kernels are found",
            )
            .repeated()]
        }
    )
);

struct Ownership {
    kernels: Vec<Name>,
}

/// The decision to put a whole function on the Fabric.
struct WholeFunction(Name);

impl fmt::Display for WholeFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad("function")
    }
}

impl Choice for WholeFunction {
    fn entity(&self) -> Option<Name> {
        Some(self.0)
    }
}

impl Generator for Ownership {
    fn generate(&self, parent: &Candidate, context: &Context, out: &mut Offspring) -> Result<()> {
        // A circuit's types name its structs, which a draft of one function would lack.
        if let Some(item) = parent.items().find(|item| item.def().name == "function.def") {
            let error = Diagnostic::error(item.loc(), "a function of a circuit cannot be a kernel");
            return Err(error.with_help("lower the circuit first, with `llzk-lower-compute`"));
        }
        if self.kernels.is_empty() {
            return discover::generate(parent, context, out);
        }
        let (mut candidate, complex) = (parent.clone(), ComplexArithmetic::in_context(context));
        for &kernel in &self.kernels {
            let may_be_it = |item: &Item| {
                item.def().has(Traits::CALLABLE)
                    && item.symbol_name().is_some_and(|symbol| is_named(&symbol, &kernel))
            };
            let mut draft = candidate.edit(may_be_it);
            // The whole program gives the better error, as it has all names to suggest.
            let function = find_function(&draft.program, &kernel).map_err(|error| {
                find_function(&candidate.thaw(), &kernel).err().unwrap_or(error)
            })?;
            let ir = &draft.program.ir;
            if function.descendants(ir).iter().any(|op| op.is::<SpatialRegion>(ir)) {
                continue;
            }
            let edit =
                || own_function(&mut draft.program, function, kernel, complex).map(|()| draft);
            match out.derive(&candidate, WholeFunction(kernel), edit)? {
                Some(child) => candidate = child,
                None => return Ok(()),
            }
        }
        out.emit(candidate);
        Ok(())
    }
}

/// Leaves `function` with its allocas, the addresses of globals, one Spatial region and its return.
/// After an error the program is half rewritten, and must be thrown away.
fn own_function(
    program: &mut Program,
    function: Op,
    name: Name,
    complex: ComplexArithmetic,
) -> Result<()> {
    let around = prepare::Surroundings::of(program, complex)?;
    let ir = &mut program.ir;
    let body = prepare::structured_body(ir, &around.layout, function)?;
    let mut ops = body.op_list(ir);
    let end = ops.pop().expect("a function's block has a terminator");
    let region = scope::enclose(ir, &ops, end, name);
    region.set_loc(ir, function.loc(ir));
    prepare::prepare(ir, &around, region)?;
    scope::isolate(ir, region);
    Ok(())
}
