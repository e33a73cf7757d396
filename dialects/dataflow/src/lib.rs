//! Dataflow graphs and the firing rules of their actors. `docs/dataflow.md` has the model.

mod actor;
mod actor_ops;
mod extract;
mod graph_ops;
mod netlist;

pub use actor::{
    Access, ActorKind, ActorState, Addressing, Firing, Inputs, MAX_INPUTS, MAX_OUTPUTS,
};
pub use actor_ops::{
    Accumulate, Await, Carry, Demux, Hold, Iterate, Load, Mux, Repeat, Store, Stream, Sync,
};
pub use graph_ops::{Graph, Launch, Return};
pub use netlist::{Actor, ActorId, Netlist, Operand, Output};
pub use weftc_structured::scf::TripHint;
