//! Branches and loops.

use weftc_specialize::UnknownLoop;

use crate::fixture::{Case, function, template};

#[test]
fn an_unstructured_branch_is_refused() {
    template("function.def @Source() {\n cf.br ^next // here\n ^next:\n function.return }")
        .refuses("unstructured control flow");
}

#[test]
fn other_regions_are_refused_only_where_explored() {
    let region = "scf.execute_region { // here\n scf.yield }";
    function(region).refuses("regions of `scf.execute_region`");
    function(&format!("scf.if %no {{ {region} }}")).requests("");
    function(&format!("scf.if %flag {{ }} else {{ {region} }}")).refuses("scf.execute_region");
}

fn choice(condition: &str, then: &str, other: &str) -> Case {
    function(&format!(
        "%v = scf.if {condition} -> index {{ ASK(%c0)\n scf.yield {then} : index }}
          else {{ ASK(%c1)\n scf.yield {other} : index }}
        ASK(%v) // here"
    ))
}

#[test]
fn a_known_if_explores_one_side() {
    choice("%yes", "%c3", "%x").requests("Cell<0> Cell<3>");
    choice("%no", "%x", "%c4").requests("Cell<1> Cell<4>");
}

#[test]
fn an_unknown_if_explores_both_and_keeps_what_they_agree_on() {
    choice("%flag", "%c3", "%c3").requests("Cell<0> Cell<1> Cell<3>");
}

#[test]
fn an_unknown_if_retains_no_alternatives() {
    choice("%flag", "%c3", "%c4").refuses("do not yield one known value");
}

#[test]
fn a_condition_teaches_nothing() {
    function("%is_two = arith.cmpi eq, %x, %c2 : index\n scf.if %is_two { ASK(%x) // here\n }")
        .refuses("arguments are not known");
}

#[test]
fn a_for_runs_each_iteration() {
    function("%from = arith.constant -3 : index\n scf.for %i = %from to %c4 step %c3 { ASK(%i) }")
        .requests("Cell<-3> Cell<0> Cell<3>");
}

fn fibonacci(upper: &str) -> Case {
    function(&format!(
        "%r:2 = scf.for %i = %c0 to {upper} step %c1 iter_args(%a = %c1, %b = %c2) -> (index, index) {{
          %sum = arith.addi %a, %b : index
          scf.yield %sum, %a : index, index
        }}
        ASK(%r#0)\n ASK(%r#1)"
    ))
}

#[test]
fn a_for_carries_its_values_together() {
    fibonacci("%c4").requests("Cell<11> Cell<7>");
}

#[test]
fn zero_iterations_give_the_initial_values() {
    fibonacci("%c0").requests("Cell<1> Cell<2>");
}

#[test]
fn each_iteration_has_its_own_values() {
    function(
        "scf.for %i = %c0 to %c2 step %c1 {
          %rest = arith.subi %c1, %i : index
          %v = arith.divui %c4, %rest : index
          ASK(%v) // here
        }",
    )
    .refuses("does not fold");
}

#[test]
fn a_for_needs_known_bounds_even_if_it_is_empty() {
    for (range, cause) in [
        ("%x to %c4 step %c1", "lower bound is not"),
        ("%c0 to %x step %c1", "upper bound is not"),
        ("%c0 to %c0 step %x", "step is not"),
    ] {
        function(&format!("scf.for %i = {range} {{ }} // here")).refuses(cause);
    }
}

#[test]
fn an_unsigned_loop_is_refused() {
    function("scf.for unsigned %i = %c0 to %c4 step %c1 { } // here").refuses("unsigned");
}

#[test]
fn a_step_that_is_not_positive_is_refused() {
    for (subtrahend, cause) in [("%c1", "its step is 0"), ("%c3", "its step is -2")] {
        function(&format!(
            "%step = arith.subi %c1, {subtrahend} : index
            scf.for %i = %c4 to %c0 step %step {{ }} // here"
        ))
        .refuses(cause);
    }
}

fn counting(ty: &str, [lower, upper, step]: [i128; 3]) -> Case {
    function(&format!(
        "%lower = arith.constant {lower} : {ty}
        %upper = arith.constant {upper} : {ty}
        %step = arith.constant {step} : {ty}
        scf.for %i = %lower to %upper step %step : {ty} {{ ASK(%c1) }} // here"
    ))
}

#[test]
fn induction_overflow_is_refused() {
    let max = i64::MAX.into();
    counting("index", [max - 3, max, 2]).refuses("overflows");
    counting("index", [max - 4, max, 2]).requests("Cell<1>");
    counting("i8", [0, 127, 100]).refuses("overflows");
}

#[test]
fn bounds_must_fit_64_bits() {
    counting("i128", [0, 1 << 70, 1]).refuses("64-bit integer");
}

/// It forwards twice its counter, and counts up to `limit`.
fn doubling(limit: &str, body: &str) -> Case {
    function(&format!(
        "%row = array.new %c1, %c1 : !Row
        %last = scf.while (%i = %c1) : (index) -> index {{ // here
          %go = arith.cmpi slt, %i, {limit} : index
          %twice = arith.addi %i, %i : index
          scf.condition(%go) %twice : index
        }} do {{
        ^bb0(%j: index):
          {body}
          scf.yield %j : index
        }}
        scf.if %yes {{ {} }}",
        if limit == "%x" { "" } else { "ASK(%last)" }
    ))
}

#[test]
fn a_while_forwards_to_its_body_and_then_to_its_results() {
    doubling("%c4", "ASK(%j)").requests("Cell<2> Cell<4> Cell<8>");
}

#[test]
fn a_while_checks_before_its_first_iteration() {
    doubling("%c0", "ASK(%x)").requests("Cell<2>");
}

#[test]
fn an_unknown_while_condition_is_refused() {
    doubling("%x", "").refuses("needs a known condition");
}

const LATER_UNKNOWN: &str = "scf.while (%go = %yes) : (i1) -> () { // here
      scf.condition(%go)
    } do {
      ASK(%c2)
      scf.yield %flag : i1
    }";

#[test]
fn the_condition_must_be_known_at_each_check() {
    function(LATER_UNKNOWN).refuses("needs a known condition");
}

fn exploring(case: Case) -> Case {
    case.with(|case| case.options.unknown_while = UnknownLoop::Explore)
}

#[test]
fn explore_accepts_an_unknown_while() {
    exploring(doubling("%x", "ASK(%c3)")).requests("Cell<3>");
    exploring(function(LATER_UNKNOWN)).requests("Cell<2>");
}

#[test]
fn an_unknown_for_is_explored_only_by_its_own_option() {
    let case =
        |body| function(&format!("scf.for %i = %c0 to %x step %c1 {{ // here\n {body}\n }}"));
    let explored = |body| case(body).with(|case| case.options.unknown_for = UnknownLoop::Explore);
    exploring(case("ASK(%c3)")).refuses("needs known signed bounds");
    explored("ASK(%c3)").requests("Cell<3>");
    explored("ASK(%i) // here").refuses("carries a value that is not known");
}

#[test]
fn explore_knows_no_argument_and_no_contents() {
    exploring(doubling("%x", "ASK(%j) // here")).refuses("carries a value that is not known");
    exploring(doubling("%x", "%v = array.read %row[%c0] : !Row, index\n ASK(%v) // here"))
        .refuses("contents");
}

/// A loop on an unknown `%v`, whose condition `%go` the given ops compute.
fn repeating(ty: &str, condition: &str) -> Case {
    exploring(function(&format!(
        "%zero = felt.const 0 : !F
        %start = llzk.nondet : {ty}
        %end = scf.while (%v = %start) : ({ty}) -> {ty} {{ // here
          {condition}
          scf.condition(%go) %v : {ty}
        }} do {{
        ^bb0(%w: {ty}):
          scf.yield %w : {ty}
        }}"
    )))
}

#[test]
fn a_visibly_always_true_while_is_refused() {
    for (ty, condition) in [
        ("index", "%go = arith.constant true"),
        ("index", "%go = arith.cmpi slt, %c1, %c2 : index"),
        ("index", "%go = arith.cmpi uge, %v, %c0 : index"),
        ("index", "%go = arith.cmpi sle, %v, %v : index"),
        ("!F", "%go = bool.cmp le(%zero, %v) : !F, !F"),
        ("!F", "%top = felt.const 2013265920 : !F\n %go = bool.cmp le(%v, %top) : !F, !F"),
    ] {
        repeating(ty, condition).refuses("always true");
    }
}

#[test]
fn a_condition_that_can_fail_is_not_always_true() {
    for (ty, condition) in [
        ("index", "%go = arith.cmpi sge, %v, %c0 : index"),
        ("index", "%go = arith.cmpi ne, %v, %c3 : index"),
        ("index", "%go = arith.cmpi uge, %v, %x : index"),
        ("!F", "%go = bool.cmp lt(%zero, %v) : !F, !F"),
        ("!F", "%top = felt.const 2013265919 : !F\n %go = bool.cmp le(%v, %top) : !F, !F"),
    ] {
        repeating(ty, condition).requests("");
    }
}
