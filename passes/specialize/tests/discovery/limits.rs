//! Large inputs end in an answer or at a stated limit.

use crate::fixture::{Case, function, members};

#[test]
fn a_runaway_while_hits_the_step_limit() {
    function(
        "%end = scf.while (%i = %c1) : (index) -> index { // here
          %go = arith.cmpi ne, %i, %c0 : index
          scf.condition(%go) %i : index
        } do {
        ^bb0(%j: index):
          %next = arith.addi %j, %c2 : index
          scf.yield %next : index
        }",
    )
    .with(|case| case.options.max_steps = 1000)
    .refuses("limit of 1000 evaluation steps");
}

#[test]
fn nested_loops_share_the_step_limit() {
    function(
        "%many = arith.constant 500 : index
        scf.for %i = %c0 to %many step %c1 { scf.for %j = %c0 to %many step %c1 { } } // here",
    )
    .with(|case| case.options.max_steps = 10_000)
    .refuses("evaluation steps");
}

#[test]
fn a_for_beyond_the_default_limit_is_refused_at_once() {
    function("%far = arith.constant 4000000000000 : index\n scf.for %i = %c0 to %far step %c1 { } // here")
        .refuses("limit of 500000000 evaluation steps");
}

#[test]
fn distinct_requests_are_limited() {
    function("scf.for %i = %c0 to %c4 step %c1 {\n ASK(%i) // here\n }")
        .with(|case| case.options.max_requests = 3)
        .refuses("limit of 3 distinct struct types");
}

#[test]
fn a_huge_family_is_refused_before_it_is_enumerated() {
    let element = "Cell«affine_map<(i, j) -> (i)>»";
    members(&format!(
        "struct.member @m : !array.type<4000000000000,4000000000000 x {element}> // here"
    ))
    .refuses("limit of 1048576 elements");
}

/// If a write copied the array, or if allocation filled it, this would not end.
#[test]
fn a_huge_array_in_a_pod_costs_only_what_is_written() {
    let array = "!array.type<9000000000000000000 x index>";
    let pod = format!("!pod.type<[@all: {array}]>");
    function(&format!(
        "%pod = pod.new : {pod}
        %count = arith.constant 3000 : index
        scf.for %i = %c0 to %count step %c1 {{
          %at = arith.muli %i, %i : index
          %all = pod.read %pod[@all] : {pod}, {array}
          array.write %all[%at] = %i : {array}, index
          pod.write %pod[@all] = %all : {pod}, {array}
        }}
        %all = pod.read %pod[@all] : {pod}, {array}
        %at = arith.constant 1522756 : index
        %v = array.read %all[%at] : {array}, index
        ASK(%v)"
    ))
    .requests("Cell<1234>");
}

#[test]
fn contents_beyond_the_storage_limit_are_forgotten_and_the_error_says_so() {
    let array = "!array.type<9000000000000000000 x index>";
    function(&format!(
        "%all = array.new : {array}
        %stride = arith.constant 281474976710656 : index
        %end = arith.constant 7000000000000000000 : index
        scf.for %i = %c0 to %end step %stride {{ array.write %all[%i] = %c1 : {array}, index }}
        %v = array.read %all[%c0] : {array}, index
        ASK(%v) // here"
    ))
    .refuses("elements are kept");
}

/// A thousand iterations get a ten-thousandth of the default limit.
fn scaled_down(body: &str) -> Case {
    function(&format!(
        "%row = array.new : !Row
        %zero = felt.const 0 : !F
        %limit = felt.const 1000 : !F
        %end = scf.while (%i = %zero) : (!F) -> !F {{ // here
          %go = bool.cmp lt(%i, %limit) : !F, !F
          scf.condition(%go) %i : !F
        }} do {{
        ^bb0(%j: !F):
          {body}
          %one = felt.const 1 : !F
          %next = felt.add %j, %one : !F, !F
          scf.yield %next : !F
        }}"
    ))
    .with(|case| case.options.max_steps /= 10_000)
}

#[test]
fn the_default_limit_admits_ten_million_small_iterations() {
    scaled_down(
        "%at = cast.toindex %j : !F
        %parity = arith.remui %at, %c2 : index
        array.write %row[%c0] = %parity : !Row, index
        %v = array.read %row[%c0] : !Row, index
        ASK(%v)",
    )
    .requests("Cell<0> Cell<1>");
}

#[test]
fn slow_arithmetic_counts_for_more() {
    scaled_down("%power = felt.pow %limit, %j : !F, !F").refuses("evaluation steps");
}
