//! Computes a value ahead of the loop that holds it.

use weftc_core::{Builder, Effect, Ir, Op, Set, Value};

/// The most ops that are moved for one value.
const MAX_OPS: usize = 64;

/// Whether `value` follows from values outside the loop, by ops that may run anywhere.
pub fn is_hoistable(ir: &Ir, value: Value, a_loop: Op) -> bool {
    let mut seen = Set::from_iter([value]);
    for next in 0..MAX_OPS {
        let Some(&value) = seen.get_index(next) else { return true };
        if value.is_defined_in(ir, a_loop) {
            let Some(op) = value.defining_op().filter(|op| op.def(ir).effect == Effect::Pure)
            else {
                return false;
            };
            seen.extend(op.operands(ir));
        }
    }
    false
}

/// Moves what computes a hoistable value to the builder's place.
pub fn hoist(b: &mut Builder, value: Value, a_loop: Op) -> Value {
    if let Some(op) = value.defining_op().filter(|_| value.is_defined_in(b.ir, a_loop)) {
        for operand in op.operands(b.ir) {
            hoist(b, operand, a_loop);
        }
        b.place(op);
    }
    value
}
