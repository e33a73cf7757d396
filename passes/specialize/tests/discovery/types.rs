//! The structs that types use.

use weftc_core::{Affine, Attr, AttrKind, Type};

use crate::fixture::{Case, function, index, members, spell, template};

fn member(ty: &str) -> Case {
    members(&format!("struct.member @m : {ty} // here"))
}

/// Each element of the one family, as `[indices]type`.
fn family(ty: &str) -> String {
    let families = member(ty).discover().families;
    let elements = families.values().flat_map(|family| family.iter());
    let spelled = elements.map(|element| format!("{:?}{}", element.indices, spell([element.ty])));
    spelled.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_signature_is_inspected_arguments_first() {
    template(
        "function.def @Source(%a: Cell«2», %b: Cell«1») -> Cell«0» {
          %early = llzk.nondet : Cell«5»
          %result = llzk.nondet : Cell«0»
          function.return %result : Cell«0»
        }",
    )
    .requests("Cell<2> Cell<1> Cell<0> Cell<5>");
}

#[test]
fn uses_are_found_within_arrays_and_pods() {
    member("!array.type<0 x !pod.type<[@a: Cell«1», @b: !array.type<? x Cell«@N»>]>>")
        .requests("Cell<1> Cell<3>");
}

#[test]
fn a_type_argument_keeps_its_spelling_and_comes_first() {
    member("Pair«!array.type<@N x Cell«@N»>, true»")
        .requests("Cell<3> Pair<!array.type<3 x Cell<3>>, true>");
}

#[test]
fn bindings_substitute_type_variables() {
    member("Cell«!poly.tvar<@N>»")
        .with(|case| case.bindings[0] = Attr::ty(Type::index()))
        .requests("Cell<index>");
}

#[test]
fn every_argument_must_be_concrete() {
    for ty in ["Cell«@N»", "Cell«!poly.tvar<@N>»", "Cell«!array.type<@N x i1>»", "Pair«@N, 1»"]
    {
        member(ty).with(|case| case.bindings.clear()).refuses("cannot resolve");
    }
}

#[test]
fn each_map_of_a_call_takes_its_own_operands() {
    function(
        "%pair = function.call @Pair::@Pair::@compute() {(%c2)[%c3], (%c4)}
          : () -> Pair«affine_map<(i)[s] -> (i * 10 + s)>, affine_map<(i) -> (-i)>»",
    )
    .requests("Pair<23, -4>");
}

#[test]
fn a_poison_affine_result_is_refused() {
    member("!array.type<2 x Cell«affine_map<(i) -> (i floordiv 0)>»>").refuses("poison");
    function(
        "%cell = function.call @Cell::@Cell::@compute() {(%c4)[%c0]} : () -> Cell«affine_map<(i)[s] -> (i mod s)>» // here",
    )
    .refuses("poison at [4, 0]");
}

#[test]
fn an_affine_argument_has_one_result() {
    // The verifier refuses such a map in the text, so it arrives as a binding.
    let map = Affine { dims: 1, symbols: 0, exprs: vec!["d0".into(); 2] };
    member("!array.type<2 x Cell«@N»>")
        .with(|case| case.bindings[0] = Attr::new(AttrKind::AffineMap(map)))
        .refuses("exactly one result");
}

#[test]
fn an_array_is_enumerated_row_major() {
    let ty = "!array.type<2,@N x Cell«affine_map<(i, j) -> (i + j)>»>";
    member(ty).requests("Cell<0> Cell<1> Cell<2> Cell<3>");
    assert_eq!(
        family(ty),
        "[0, 0]Cell<0> [0, 1]Cell<1> [0, 2]Cell<2> [1, 0]Cell<1> [1, 1]Cell<2> [1, 2]Cell<3>"
    );
}

#[test]
fn a_pod_passes_the_indices_through() {
    let ty = "!array.type<2 x !pod.type<[@a: !Rolled, @b: Cell«9», @c: Pair«#id, @N»]>>";
    member(ty).requests("Cell<0> Cell<9> Pair<0, 3> Cell<1> Pair<1, 3>");
    assert_eq!(family(ty), "[0]Cell<0> [0]Pair<0, 3> [1]Cell<1> [1]Pair<1, 3>");
}

#[test]
fn every_op_of_an_array_type_has_the_family() {
    let case =
        function("%a = array.new : <2 x !Rolled>\n %b = llzk.nondet : !array.type<2 x !Rolled>");
    let families = case.discover().families;
    assert_eq!(families.values().map(|family| family.len()).collect::<Vec<_>>(), [2, 2]);
    assert!(families[1][1].rolled.to_string().contains("affine_map"));
}

#[test]
fn a_family_needs_concrete_nonnegative_dimensions() {
    member("!array.type<? x !Rolled>").refuses("concrete, nonnegative");
    member("!array.type<#id x !Rolled>").refuses("concrete, nonnegative");
    member("!array.type<@N x !Rolled>")
        .with(|case| case.bindings[0] = index(-1))
        .refuses("concrete, nonnegative");
}

#[test]
fn a_map_takes_one_input_per_dimension() {
    member("!array.type<2,2 x !Rolled>").refuses("one input per array dimension");
}

#[test]
fn an_empty_dimension_requests_nothing() {
    let case = member("!array.type<4000000000000,0 x Cell«affine_map<(i, j) -> (i)>»>");
    case.requests("");
    assert!(case.discover().families.is_empty());
}

#[test]
fn a_bare_affine_result_stays_rolled() {
    function(
        "%pod = pod.new (%x) : !pod.type<[@cell: !Rolled]>
        %cell = pod.read %pod[@cell] : !pod.type<[@cell: !Rolled]>, !Rolled",
    )
    .requests("");
}

#[test]
fn a_bare_affine_member_is_refused() {
    member("!Rolled").refuses("needs an enclosing array");
    member("!pod.type<[@cell: !Rolled]>").refuses("needs an enclosing array");
}

#[test]
fn a_map_within_a_type_argument_is_refused() {
    for argument in ["!Rolled", "!array.type<2 x !Rolled>", "!array.type<#id x i1>"] {
        member(&format!("!array.type<2 x Cell«{argument}»>")).refuses("nested in a struct's type");
    }
}
