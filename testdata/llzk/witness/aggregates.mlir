// What copies an aggregate and what shares it, and the zeros where nothing was written.
// RUN: echo '{"grid": [[1, 2], [3, 4]]}' > in.json
// RUN: weftc witness %s --inputs in.json --check | tr -d ' \n"' | FileCheck %s

// CHECK: {
// CHECK-SAME: a_grid:{{\[}}[9,2],[9,4]],
// CHECK-SAME: b_stored:[3,4],
// CHECK-SAME: c_called:[9,4],
// CHECK-SAME: d_selected:[0,9],
// CHECK-SAME: e_row:[9,2],
// CHECK-SAME: f_unwritten:[0,0],
// CHECK-SAME: g_globals:{{\[}}[5,6],[9,6]]}

!F = !felt.type<"koalabear">
!Row = !array.type<2 x !F>
!Grid = !array.type<2,2 x !F>
!Box = !pod.type<[@row: !Row, @spare: !Row]>
!Main = !struct.type<@Main>

module attributes {llzk.lang, llzk.main = !Main} {
  global.def @Kept : !Row = [5, 6]

  function.def @overwrite(%row: !Row, %i: index) {
    %nine = felt.const 9 : !F
    array.write %row[%i] = %nine : !Row, !F
    function.return
  }

  // The real rank decides what a read gives.
  poly.template @Any {
    poly.param @Whole : !poly.tvar<@Whole>
    poly.param @Part : !poly.tvar<@Part>
    function.def @first(%whole: !poly.tvar<@Whole>) -> !poly.tvar<@Part> {
      %c0 = arith.constant 0 : index
      %parts = poly.unifiable_cast %whole : (!poly.tvar<@Whole>) -> !array.type<? x !poly.tvar<@Part>>
      %part = array.read %parts[%c0] : <? x !poly.tvar<@Part>>, !poly.tvar<@Part>
      function.return %part : !poly.tvar<@Part>
    }
  }

  struct.def @Main {
    struct.member @a_grid : !Grid {llzk.pub}
    struct.member @b_stored : !Row {llzk.pub}
    struct.member @c_called : !Row {llzk.pub}
    struct.member @d_selected : !Row {llzk.pub}
    struct.member @e_row : !Row {llzk.pub}
    struct.member @f_unwritten : !Row {llzk.pub}
    struct.member @g_globals : !Grid {llzk.pub}
    function.def @compute(%grid: !Grid {function.arg_name = "grid"}) -> !Main {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %nine = felt.const 9 : !F
      %self = struct.new : !Main

      // Neither the row that was stored nor one that is read is the pod's own.
      %row = array.extract %grid[%c1] : !Grid
      %box = pod.new { @row = %row } : !Box
      function.call @overwrite(%row, %c0) : (!Row, index) -> ()
      %read = pod.read %box[@row] : !Box, !Row
      function.call @overwrite(%read, %c1) : (!Row, index) -> ()
      %stored = pod.read %box[@row] : !Box, !Row
      struct.writem %self[@b_stored] = %stored : !Main, !Row
      struct.writem %self[@c_called] = %row : !Main, !Row

      array.insert %grid[%c1] = %row : !Grid, !Row
      array.write %grid[%c0, %c0] = %nine : !Grid, !F
      function.call @overwrite(%row, %c1) : (!Row, index) -> ()
      struct.writem %self[@a_grid] = %grid : !Main, !Grid

      %spare = pod.read %box[@spare] : !Box, !Row
      %other = llzk.nondet : !Row
      %false = arith.constant false
      %selected = arith.select %false, %spare, %other : !Row
      function.call @overwrite(%selected, %c1) : (!Row, index) -> ()
      struct.writem %self[@d_selected] = %other : !Main, !Row

      %first = function.call @Any::@first<[?, ?]>(%grid) : (!Grid) -> !Row
      struct.writem %self[@e_row] = %first : !Main, !Row

      %globals = array.new : !Grid
      %changed = global.read @Kept : !Row
      function.call @overwrite(%changed, %c0) : (!Row, index) -> ()
      %before = global.read @Kept : !Row
      global.write @Kept = %changed : !Row
      function.call @overwrite(%changed, %c1) : (!Row, index) -> ()
      %after = global.read @Kept : !Row
      array.insert %globals[%c0] = %before : !Grid, !Row
      array.insert %globals[%c1] = %after : !Grid, !Row
      struct.writem %self[@g_globals] = %globals : !Main, !Grid
      function.return %self : !Main
    }
    // It sees the inputs as they were given, whatever `@compute` did to them.
    function.def @constrain(%self: !Main, %grid: !Grid) {
      %c1 = arith.constant 1 : index
      %row = array.extract %grid[%c1] : !Grid
      %stored = struct.readm %self[@b_stored] : !Main, !Row
      constrain.eq %row, %stored : !Row, !Row
      function.return
    }
  }
}
