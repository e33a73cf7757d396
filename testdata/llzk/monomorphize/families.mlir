// Rolled types and their callees stay as written, and attributes name the clones that they stand for.
// RUN: weftc opt %s --split-input-file --llzk-monomorphize-templates -o %t
// RUN: FileCheck %s < %t
// RUN: weftc opt %t --split-input-file --llzk-monomorphize-templates | diff %t -

#cell = affine_map<(row, column) -> (row + column)>
!Cell = !struct.type<@Gates::@Gate<[#cell]>>
module attributes {llzk.lang, llzk.main = !struct.type<@Top>} {
  poly.template @Gates {
    poly.param @N : index
    struct.def @Gate {
      function.def @compute() -> !struct.type<@Gates::@Gate<[@N]>> {
        %self = struct.new : <@Gates::@Gate<[@N]>>
        function.return %self : !struct.type<@Gates::@Gate<[@N]>>
      }
      function.def @constrain(%self: !struct.type<@Gates::@Gate<[@N]>>) { function.return }
    }
  }
  struct.def @Top {
    struct.member @grid : !array.type<2,2 x !pod.type<[@gate: !Cell]>>
    struct.member @none : !array.type<0,2 x !Cell>
    function.def @compute() -> !struct.type<@Top> {
      %zero = arith.constant 0 : index
      %one = arith.constant 1 : index
      %two = arith.constant 2 : index
      %row = array.new : <1,2 x !Cell>
      %first = function.call @Gates::@Gate::@compute() : () -> !struct.type<@Gates::@Gate<[0]>>
      array.write %row[%zero, %zero] = %first : <1,2 x !Cell>, !struct.type<@Gates::@Gate<[0]>>
      scf.for %i = %zero to %two step %one {
        %gate = function.call @Gates::@Gate::@compute() {(%i, %two)} : () -> !Cell
      }
      %self = struct.new : <@Top>
      function.return %self : !struct.type<@Top>
    }
    function.def @constrain(%self: !struct.type<@Top>) {
      %zero = arith.constant 0 : index
      %grid = struct.readm %self[@grid] : <@Top>, !array.type<2,2 x !pod.type<[@gate: !Cell]>>
      %pod = array.read %grid[%zero, %zero] : <2,2 x !pod.type<[@gate: !Cell]>>, !pod.type<[@gate: !Cell]>
      %gate = pod.read %pod[@gate] : <[@gate: !Cell]>, !Cell
      function.call @Gates::@Gate::@constrain(%gate) : (!Cell) -> ()
      function.return
    }
  }
}

// CHECK-LABEL: struct.def @Top__spec_0
// CHECK-NEXT:    @grid : {{.*}} {poly.family = [
// CHECK-SAME:      {indices = [0 : index, 0 : index], specialization = 1 : i64, type = !struct.type<@Gates::@Gate<[#map]>>},
// CHECK-SAME:      {indices = [0 : index, 1 : index], specialization = 2 : i64,
// CHECK-SAME:      {indices = [1 : index, 0 : index], specialization = 2 : i64,
// CHECK-SAME:      {indices = [1 : index, 1 : index], specialization = 3 : i64,
// CHECK-NEXT:    @none : !array.type<0,2 x !struct.type<@Gates::@Gate<[#map]>>>{{$}}
// CHECK:         array.new : {{.*}} {poly.family = [{indices = [0 : index, 0 : index], specialization = 1 : i64,
// CHECK:         array.write {{.*}}, !struct.type<@Gate__spec_1>
// CHECK-NEXT:    scf.for
// CHECK-NEXT:      function.call @Gates::@Gate::@compute() {{.*}} {poly.family_specializations = [3, 4]}
// CHECK:         struct.readm {{.*}} {poly.family = [
// CHECK:         function.call @Gates::@Gate::@constrain({{.*}} {poly.family_specializations = [1, 2, 3, 4]}
// CHECK:       poly.arguments = [3 : index], poly.origin = @Gates::@Gate, poly.specialization_id = 4 : i64
