//! How a launch fails, and where in the source that is.

use weftc_core::{Diagnostic, eval::Trap};
use weftc_dataflow::Netlist;
use weftc_fabric_model::{Mapping, UnitId, tasks};

#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    #[error("{trap} in cycle {cycle}")]
    Trap { unit: UnitId, trap: Trap, cycle: u64 },
    /// Nothing can move. The results wait on `unit`.
    #[error("deadlock in cycle {cycle}")]
    Deadlock { unit: UnitId, cycle: u64 },
    #[error("the kernel is still running after {0} cycles")]
    CycleLimit(u64),
    #[error("the image takes {expected} arguments, not {given}")]
    Arguments { expected: usize, given: usize },
}

impl Fault {
    /// Names the actor and its source line, given what the image was made from.
    pub fn diagnose(&self, netlist: &Netlist, mapping: &Mapping) -> Diagnostic {
        let task = match self {
            Self::Trap { unit, .. } | Self::Deadlock { unit, .. } => {
                let mut placed = tasks(netlist).into_iter().zip(&mapping.units).enumerate();
                placed.find(|(_, (_, own))| *own == unit)
            }
            Self::CycleLimit(_) | Self::Arguments { .. } => None,
        };
        match task {
            Some((index, (task, unit))) => {
                let (name, unit) = (task.function.name(), unit.0);
                Diagnostic::error(
                    task.loc,
                    format!("{self}, at actor {index} (`{name}` on unit {unit})"),
                )
            }
            None => Diagnostic::error(netlist.loc, self.to_string()),
        }
    }
}
