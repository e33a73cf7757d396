//! Dataflow graphs and the firing rules of their actors. `docs/dataflow.md` has the model.

mod actor;
mod netlist;

pub use actor::{
    Access, ActorKind, ActorState, Addressing, Firing, Inputs, MAX_INPUTS, MAX_OUTPUTS,
};
pub use netlist::{Actor, ActorId, Netlist, Operand, Output};
