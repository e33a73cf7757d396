//! What is known of the contents of arrays and pods.

use crate::fixture::{Case, function};

const FORGOTTEN: &str = "the contents that this reads are not known";

/// Asks for the first element of `%row`, which starts as `[1, 2]`, after `ops`.
fn first_after(ops: &str) -> Case {
    function(&format!(
        "%row = array.new %c1, %c2 : !Row
        %other = array.new %c3, %c4 : !Row
        {ops}
        %first = array.read %row[%c0] : !Row, index
        ASK(%first) // here"
    ))
}

#[test]
fn a_read_takes_a_snapshot() {
    first_after(
        "%old = array.read %row[%c0] : !Row, index
        array.write %row[%c0] = %c4 : !Row, index
        ASK(%old)",
    )
    .requests("Cell<1> Cell<4>");
}

#[test]
fn elements_are_given_in_row_major_order() {
    function(
        "%grid = array.new %c0, %c1, %c2, %c3, %c4, %x : !array.type<2,3 x index>
        %v = array.read %grid[%c1, %c0] : !array.type<2,3 x index>, index
        ASK(%v)",
    )
    .requests("Cell<3>");
}

#[test]
fn what_was_never_written_is_unknown() {
    function("%rec = pod.new : !Rec\n %v = pod.read %rec[@v] : !Rec, index\n ASK(%v) // here")
        .refuses(FORGOTTEN);
}

#[test]
fn storing_and_reading_a_nested_aggregate_copy_it() {
    function(
        "%rec = pod.new { @v = %c1 } : !Rec
        %all = llzk.nondet : !array.type<@N x !Rec>
        array.write %all[%c2] = %rec : !array.type<@N x !Rec>, !Rec
        pod.write %rec[@v] = %c2 : !Rec, index
        %copy = array.read %all[%c2] : !array.type<@N x !Rec>, !Rec
        pod.write %copy[@v] = %c3 : !Rec, index
        %again = array.read %all[%c2] : !array.type<@N x !Rec>, !Rec
        %a = pod.read %again[@v] : !Rec, index
        %b = pod.read %rec[@v] : !Rec, index
        %c = pod.read %copy[@v] : !Rec, index
        ASK(%a)\n ASK(%b)\n ASK(%c)",
    )
    .requests("Cell<1> Cell<2> Cell<3>");
}

#[test]
fn a_subarray_is_copied_in_and_out() {
    first_after(
        "%grid = array.new : !Grid
        array.insert %grid[%c1] = %other : !Grid, !Row
        array.write %other[%c1] = %c0 : !Row, index
        %part = array.extract %grid[%c1] : !Grid
        array.write %grid[%c1, %c1] = %c2 : !Grid, index
        %v = array.read %part[%c1] : !Row, index
        ASK(%v)",
    )
    .requests("Cell<4> Cell<1>");
}

#[test]
fn a_loop_carries_the_array_itself() {
    first_after(
        "%same = scf.for %i = %c0 to %c4 step %c1 iter_args(%it = %row) -> !Row {
          array.write %it[%c0] = %i : !Row, index
          scf.yield %it : !Row
        }",
    )
    .requests("Cell<3>");
}

/// Writes and reads element 2 of the second array of a pod, whose maps take `sizes`.
fn sized_pod(sizes: &str) -> Case {
    let array = "!array.type<#id x index>";
    let pod = format!("!pod.type<[@a: {array}, @cell: !Rolled, @b: {array}]>");
    function(&format!(
        "%pod = pod.new {sizes} : {pod}
        %b = pod.read %pod[@b] : {pod}, {array}
        array.write %b[%c2] = %c4 : {array}, index
        %v = array.read %b[%c2] : {array}, index
        ASK(%v) // here"
    ))
}

#[test]
fn allocation_operands_give_the_shape_in_type_order() {
    sized_pod("(%c0), (%x), (%c3)").requests("Cell<4>");
    sized_pod("(%c3), (%c3), (%c2)").refuses(FORGOTTEN);
    sized_pod("(%c3), (%c3), (%x)").refuses(FORGOTTEN);
}

#[test]
fn the_length_of_a_local_array_is_known() {
    function(
        "%some = array.new{(%c4)} : !array.type<#id x index>
        %v = array.len %some, %c0 : !array.type<#id x index>
        ASK(%v)",
    )
    .requests("Cell<4>");
}

#[test]
fn a_write_at_an_unknown_or_wrong_index_forgets_that_array() {
    for index in ["%x", "%c2"] {
        first_after(&format!("array.write %row[{index}] = %c1 : !Row, index")).refuses(FORGOTTEN);
        first_after(&format!("array.write %other[{index}] = %c0 : !Row, index"))
            .requests("Cell<1>");
    }
}

#[test]
fn an_unknown_value_replaces_only_its_element() {
    first_after("array.write %row[%c0] = %x : !Row, index").refuses(FORGOTTEN);
    first_after("array.write %row[%c1] = %x : !Row, index").requests("Cell<1>");
}

#[test]
fn a_call_forgets_what_it_is_handed() {
    first_after("function.call @touch(%row) : (!Row) -> ()").refuses(FORGOTTEN);
    first_after("function.call @touch(%other) : (!Row) -> ()").requests("Cell<1>");
}

#[test]
fn a_constraint_forgets_nothing() {
    first_after("constrain.eq %row, %other : !Row, !Row").requests("Cell<1>");
}

#[test]
fn a_write_through_an_untracked_alias_forgets_the_originals() {
    let select = "%alias = arith.select %yes, %row, %other : !Row";
    let call = "%alias = function.call @pass(%row) : (!Row) -> !Row";
    let branch =
        "%alias = scf.if %flag -> !Row { scf.yield %row : !Row } else { scf.yield %other : !Row }";
    for alias in [select, call, branch] {
        let reset = format!("{alias}\n array.write %row[%c0] = %c1 : !Row, index");
        first_after(&reset).requests("Cell<1>");
        first_after(&format!("{reset}\n array.write %alias[%c0] = %c4 : !Row, index"))
            .refuses(FORGOTTEN);
        first_after(&format!("{reset}\n function.call @touch(%alias) : (!Row) -> ()"))
            .refuses(FORGOTTEN);
    }
}

#[test]
fn an_unknown_if_forgets_all_contents() {
    first_after("scf.if %flag { }").refuses(FORGOTTEN);
    first_after("scf.if %yes { }").requests("Cell<1>");
}

#[test]
fn each_side_of_an_unknown_if_starts_from_the_same_contents() {
    first_after(
        "scf.if %flag {
          array.write %row[%c1] = %c3 : !Row, index
          scf.if %flag { array.write %row[%c1] = %c0 : !Row, index }
        } else {
          %v = array.read %row[%c1] : !Row, index
          ASK(%v)
        }
        array.write %row[%c0] = %c4 : !Row, index",
    )
    .requests("Cell<2> Cell<4>");
}
