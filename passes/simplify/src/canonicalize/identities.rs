//! Rules that hold for every input, bit for bit. Float arithmetic has none: it may change a NaN.

use weftc_core::{Ir, Op, Traits, Value};

use super::fold::constant_for;

/// A value that equals the result of `op`. A new constant is inserted before it.
pub(super) fn simplify(ir: &mut Ir, op: Op, has_policy: bool) -> Option<Value> {
    let name = op.def(ir).name;
    let name = ["arith.", "llvm.intr.", "llvm."].iter().find_map(|it| name.strip_prefix(it));
    match op.operands(ir)[..] {
        [input] => undo(ir, op, name?, input, has_policy),
        [mut a, mut b] => {
            let element = a.ty(ir).element_or_self();
            let width = if element.is_index() { 64 } else { element.int_width()? };
            if op.def(ir).has(Traits::COMMUTATIVE)
                && a.constant(ir).is_some()
                && b.constant(ir).is_none()
            {
                (a, b) = (b, a);
                op.set_operands(ir, &[a, b]);
            }
            integer(ir, op, name?, [a, b], width)
        }
        [condition, a, b] if name == Some("select") => match splat(ir, condition) {
            Some(holds) => Some(if holds != 0 { a } else { b }),
            None => (a == b).then_some(a),
        },
        _ => None,
    }
}

/// The integer that a constant has in every lane.
fn splat(ir: &Ir, value: Value) -> Option<i128> {
    let constant = value.constant(ir)?;
    constant.as_int().or_else(|| {
        let mut lanes = constant.dense_ints()?;
        lanes.next().filter(|&first| lanes.all(|lane| lane == first))
    })
}

/// The value from before an op that `op` reverses.
fn undo(ir: &Ir, op: Op, name: &str, input: Value, has_policy: bool) -> Option<Value> {
    let reversed: &[&str] = match name {
        "negf" | "fneg" if !has_policy => &["arith.negf", "llvm.fneg"],
        "trunci" | "trunc" => &["arith.extsi", "arith.extui", "llvm.sext", "llvm.zext"],
        "bitcast" => &["arith.bitcast", "llvm.bitcast"],
        _ => return None,
    };
    let ty = op.result(ir, 0).ty(ir);
    if name == "bitcast" && input.ty(ir) == ty {
        return Some(input);
    }
    let inner = input.defining_op().filter(|inner| reversed.contains(&inner.def(ir).name))?;
    Some(inner.operand(ir, 0)).filter(|original| original.ty(ir) == ty)
}

fn integer(ir: &mut Ir, op: Op, name: &str, [a, b]: [Value; 2], width: u32) -> Option<Value> {
    let is_scalar = a.ty(ir).scalar().is_some();
    if a == b {
        match name {
            "andi" | "and" | "ori" | "or" | "minsi" | "maxsi" | "minui" | "maxui" | "smin"
            | "smax" | "umin" | "umax" => return Some(a),
            "subi" | "sub" | "xori" | "xor" | "cmpi" | "icmp" => {
                let bits = op.computation(ir)?.eval([0; 3]).ok()?;
                return constant_for(ir, op, bits);
            }
            _ => {}
        }
    }
    let Some(right) = splat(ir, b) else { return cancel(ir, name, a, b) };
    let is_all_ones = right == -1 || (width == 1 && right == 1);
    match (name, right) {
        ("addi" | "add" | "subi" | "sub" | "ori" | "or" | "xori" | "xor", 0)
        | ("shli" | "shl" | "shrui" | "lshr" | "shrsi" | "ashr" | "maxui" | "umax", 0)
        | ("muli" | "mul" | "divui" | "udiv" | "ceildivui", 1) => Some(a),
        // In one bit, a signed 1 is -1.
        ("divsi" | "sdiv" | "ceildivsi" | "floordivsi", 1) if width > 1 => Some(a),
        ("muli" | "mul" | "andi" | "and" | "minui" | "umin", 0) => Some(b),
        ("remui" | "urem" | "remsi" | "srem", 1) if width > 1 && is_scalar => {
            constant_for(ir, op, 0)
        }
        ("andi" | "and", _) if is_all_ones => Some(a),
        ("ori" | "or", _) if is_all_ones => Some(b),
        _ => cancel(ir, name, a, b),
    }
}

/// `(x + b) - b`, `(x - b) + b` and `(x ^ b) ^ b` are `x`.
fn cancel(ir: &Ir, name: &str, a: Value, b: Value) -> Option<Value> {
    let inverse = match name {
        "subi" | "sub" => ["arith.addi", "llvm.add"],
        "addi" | "add" => ["arith.subi", "llvm.sub"],
        "xori" | "xor" => ["arith.xori", "llvm.xor"],
        _ => return None,
    };
    let inner = a.defining_op().filter(|inner| inverse.contains(&inner.def(ir).name))?;
    let (left, right) = (inner.operand(ir, 0), inner.operand(ir, 1));
    let commutes = inner.def(ir).has(Traits::COMMUTATIVE);
    if right == b { Some(left) } else { (commutes && left == b).then_some(right) }
}
