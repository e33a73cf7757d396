//! Chooses the buffers that become SSA values, as memory ports are scarce.

use super::{Action, BufferId, Plan, Storage, survey::Survey};

/// A larger buffer is promoted only if single accesses outnumber its elements.
const SMALL_BUFFER: u64 = 64;
/// Up to this many elements, a copy to or from memory may take a port for each.
const SHORT_COPY: u64 = 4;

pub(super) fn promoted(plan: &Plan, survey: &Survey) -> Vec<bool> {
    let is_single = |action: &&Action| matches!(action, Action::Load { .. } | Action::Store { .. });
    let ids = || (0..plan.buffers.len()).map(BufferId);
    let singles: Vec<_> =
        ids().map(|id| survey.actions_on(id).filter(is_single).count() as u64).collect();
    let is_candidate = |id: BufferId| {
        let buffer = &plan.buffers[id.0];
        match buffer.storage {
            Storage::Local if buffer.size == 1 => true,
            Storage::Local => {
                buffer.size <= SMALL_BUFFER.max(singles[id.0]) && !survey.is_indexed(id)
            }
            Storage::Table(_) | Storage::Passed => false,
        }
    };
    let mut promoted: Vec<_> = ids().map(is_candidate).collect();

    // A buffer that mostly passes data to or from memory is better served by loops.
    let is_table = |id: &BufferId| matches!(plan.buffers[id.0].storage, Storage::Table(_));
    let mut in_memory: Vec<_> = ids().filter(|id| !promoted[id.0] && !is_table(id)).collect();
    while let Some(id) = in_memory.pop() {
        for action in survey.actions_on(id) {
            let Action::Copy { from, to, count } = action else { continue };
            for other in [from.buffer, to.buffer] {
                if promoted[other.0] && *count > SHORT_COPY.max(2 * singles[other.0]) {
                    promoted[other.0] = false;
                    in_memory.push(other);
                }
            }
        }
    }
    promoted
}
