//! Sources, template expressions, and what a result holds.

use weftc_specialize::Bindings;

use crate::fixture::{component, function, function_after, index, members, spell, template};

const EXPRS: &str = "poly.expr @Twice {
      %n = poly.read_const @N : index
      %twice = arith.addi %n, %n : index
      poly.yield %twice : index
    }
    poly.expr @Square {
      %twice = poly.read_const @Twice : index
      %square = arith.muli %twice, %twice : index
      poly.yield %square : index
    }
    poly.expr @Broken {
      %n = poly.read_const @N : index
      %zero = arith.constant 0 : index
      %quotient = arith.divsi %n, %zero : index
      poly.yield %quotient : index
    }";

#[test]
fn expressions_extend_a_copy_of_the_bindings_in_declaration_order() {
    let case = function_after(EXPRS, "");
    let extended = case.using(|it| it.evaluate_bindings(case.source, &case.bindings)).unwrap();
    let expected = [("N", 3), ("Twice", 6), ("Square", 36)];
    assert!(extended.into_iter().eq(expected.map(|(name, value)| (name.into(), index(value)))));
}

#[test]
fn expressions_supply_values_and_types_to_bodies() {
    let body = "%square = poly.read_const @Square : index
        ASK(%square)
        %cell = llzk.nondet : Cell«@Twice»";
    function_after(EXPRS, body).requests("Cell<36> Cell<6>");
}

#[test]
fn an_unknown_expression_fails_only_where_it_is_needed() {
    function_after(EXPRS, "%cell = llzk.nondet : Cell«@Broken» // here").refuses("@Broken");
    function_after(EXPRS, "%v = poly.read_const @Broken : index\n ASK(%v) // here")
        .refuses("expression has no known value");
}

#[test]
fn an_expression_may_loop() {
    let sum = "poly.expr @Sum {
          %n = poly.read_const @N : index
          %one = arith.constant 1 : index
          %sum = scf.for %i = %one to %n step %one iter_args(%s = %n) -> index {
            %next = arith.addi %s, %i : index
            scf.yield %next : index
          }
          poly.yield %sum : index
        }";
    function_after(sum, "%cell = llzk.nondet : Cell«@Sum»").requests("Cell<6>");
}

#[test]
fn the_source_is_a_struct_or_a_free_function() {
    let case = members("struct.member @v : index");
    let inside = case.source.region(&case.program.ir, 0).entry(&case.program.ir).unwrap();
    for op in inside.ops(&case.program.ir) {
        let error = case.using(|it| it.evaluate_bindings(op, &Bindings::default())).unwrap_err();
        assert!(error.message().contains("a struct or a free function"));
    }
}

#[test]
fn every_method_is_visited_though_nothing_calls_it() {
    component("", "ASK(%c2)", "%cell = llzk.nondet : Cell«1»").requests("Cell<2> Cell<1>");
}

#[test]
fn a_body_must_be_defined() {
    template("function.def private @Source() attributes {extern} // here").refuses("no body");
}

#[test]
fn a_body_must_be_one_block() {
    template("function.def @Source() { // here\n function.return\n ^dead:\n function.return }")
        .refuses("several blocks");
}

#[test]
fn requests_are_ordered_and_deduplicated() {
    let case = component(
        "struct.member @b : Cell«9»\n struct.member @a : Cell«2»",
        "ASK(%c4)\n ASK(%c2)\n %cell = llzk.nondet : Cell«1»\n ASK(%c4)",
        "%again = llzk.nondet : Cell«9»\n %new = llzk.nondet : Cell«0»",
    );
    case.requests("Cell<9> Cell<2> Cell<4> Cell<1> Cell<0>");
    assert!(case.line_of(case.discover().requests[0].site).starts_with("struct.member @b"));
}

#[test]
fn only_the_instance_itself_is_omitted() {
    let other = "%other = llzk.nondet : !struct.type<@Top::@Source<[2]>>";
    let same = "%same = llzk.nondet : !struct.type<@Top::@Source<[3]>>";
    component("", other, same).requests("Source<2>");
}

#[test]
fn requests_are_not_transitive() {
    let callee = "function.def @inner() {\n %cell = llzk.nondet : Cell«7»\n function.return }";
    function_after(callee, "function.call @Top::@inner<[1]>() : () -> ()").requests("");
}

#[test]
fn visited_ops_leave_out_untaken_paths_and_repeat_none() {
    let case = function(
        "scf.for %i = %c0 to %c4 step %c1 {
          scf.if %no { %dead = arith.muli %i, %i : index } else { %live = arith.addi %i, %i : index }
        }
        scf.for %i = %c0 to %c0 step %c1 { %never = arith.subi %i, %i : index }",
    );
    let visited = case.discover().visited;
    let names = visited.iter().map(|op| op.def(&case.program.ir).name);
    assert_eq!(
        names.filter(|&name| name != "arith.constant").collect::<Vec<_>>().join(" "),
        "function.def scf.for scf.if arith.addi scf.yield scf.yield scf.for function.return"
    );
}

const CONSTRAIN: &str = "%one = llzk.nondet : !Rolled
    function.call @Cell::@Cell::@constrain(%one) : (!Rolled) -> () // here";

fn targets(members: &str, compute: &str) -> Vec<String> {
    let found = component(members, compute, CONSTRAIN).discover();
    found.call_targets.values().map(|types| spell(types.iter().copied())).collect()
}

#[test]
fn a_rolled_call_gets_the_union_of_arrays_and_affine_calls() {
    let arrays = "struct.member @same : !array.type<2 x !Rolled>
        struct.member @other : !array.type<2 x Cell«affine_map<(i) -> (i + 7)>»>";
    assert_eq!(
        targets(arrays, "ASK(%c4)\n ASK(%c1)"),
        ["Cell<4>", "Cell<1>", "Cell<0> Cell<1> Cell<4>"]
    );
}

#[test]
fn a_source_may_follow_its_rolled_call() {
    let found = function(&format!("{CONSTRAIN}\n ASK(%c3)")).discover();
    assert_eq!(spell(found.call_targets[0].iter().copied()), "Cell<3>");
}

#[test]
fn an_empty_array_is_a_known_empty_source() {
    assert_eq!(targets("struct.member @none : !array.type<0 x !Rolled>", ""), [""]);
}

#[test]
fn a_rolled_call_with_no_source_is_refused() {
    component("", "scf.if %no { ASK(%c1) }", CONSTRAIN).refuses("no known source");
}
