//! Which scalars are known.

use crate::fixture::{component, function, index};

#[test]
fn a_parameter_is_read_from_the_bindings() {
    let case = function("%n = poly.read_const @N : index\n ASK(%n) // here");
    case.requests("Cell<3>");
    let case = case.with(|case| case.bindings[0] = index(-5));
    case.requests("Cell<-5>");
    case.with(|case| case.bindings.clear()).refuses("has no known value");
}

#[test]
fn an_argument_is_unknown() {
    function("%v = arith.addi %x, %c1 : index\n ASK(%v) // here")
        .refuses("arguments are not known");
}

#[test]
fn pure_ops_and_casts_fold() {
    function(
        "%n = poly.read_const @N : !F
        %minus = felt.neg %n : !F
        %square = felt.mul %minus, %minus : !F, !F
        %less = bool.cmp lt(%n, %square) : !F, !F
        %nine = cast.toindex %square : !F
        %v = arith.select %less, %nine, %c0 : index
        ASK(%v)",
    )
    .requests("Cell<9>");
}

#[test]
fn a_fold_needs_every_operand() {
    function("%v = arith.select %yes, %c1, %x : index\n ASK(%v) // here").refuses("arguments");
}

#[test]
fn purity_is_not_enough() {
    function(
        "%one = felt.const 1
        %two = felt.add %one, %one
        %v = cast.toindex %two : !felt.type
        ASK(%v) // here",
    )
    .refuses("does not fold");
}

#[test]
fn a_call_result_is_unknown() {
    function("%v = function.call @four() : () -> index\n ASK(%v) // here").refuses("call's result");
}

#[test]
fn a_constant_global_is_unknown() {
    function("%v = global.read @Four : index\n ASK(%v) // here").refuses("global's value");
}

#[test]
fn a_member_read_is_unknown() {
    let compute = "struct.writem %self[@v] = %c2 : !Self, index
        %v = struct.readm %self[@v] : !Self, index
        ASK(%v) // here";
    component("struct.member @v : index", compute, "").refuses("member's value");
}

#[test]
fn an_unknown_value_cannot_bound_a_loop() {
    function(
        "%v = function.call @four() : () -> index\n scf.for %i = %c0 to %v step %c1 { } // here",
    )
    .refuses("call's result");
}
