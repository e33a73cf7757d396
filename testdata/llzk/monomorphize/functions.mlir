// Free functions take their arguments from the call's list, its types, or the casts in their body.
// RUN: weftc opt %s --split-input-file --llzk-monomorphize-templates -o %t
// RUN: FileCheck %s < %t
// RUN: weftc opt %t --split-input-file --llzk-monomorphize-templates | diff %t -

module attributes {llzk.lang, llzk.main = !struct.type<@Top>} {
  function.def private @outside(index) -> index attributes {extern}
  poly.template @Rows {
    poly.param @N : index
    poly.param @E : !poly.tvar<@E>
    function.def @length(%row: !array.type<@N x !poly.tvar<@E>>) -> index {
      %n = poly.read_const @N : index
      %m = function.call @outside(%n) : (index) -> index
      function.return %m : index
    }
  }
  struct.def @Top {
    function.def @compute() -> !struct.type<@Top> {
      %bits = array.new : <5 x i1>
      %sizes = array.new : <2 x index>
      %listed = function.call @Rows::@length<[5, i1]>(%bits) : (!array.type<5 x i1>) -> index
      %partly = function.call @Rows::@length<[?, i1]>(%bits) : (!array.type<5 x i1>) -> index
      %inferred = function.call @Rows::@length(%bits) : (!array.type<5 x i1>) -> index
      %other = function.call @Rows::@length(%sizes) : (!array.type<2 x index>) -> index
      %self = struct.new : <@Top>
      function.return %self : !struct.type<@Top>
    }
    function.def @constrain(%self: !struct.type<@Top>) { function.return }
  }
}

// CHECK-LABEL:   struct.def @Top__spec_0
// CHECK-COUNT-3:   function.call @length__spec_0(%
// CHECK-NEXT:      function.call @length__spec_1(%
// CHECK:         function.def @length__spec_0(%{{.*}}: !array.type<5 x i1>) {{.*}}poly.arguments = [5 : index, i1], poly.origin = @Rows::@length}
// CHECK-NEXT:      %[[N:.*]] = arith.constant 5 : index
// CHECK-NEXT:      function.call @outside(%[[N]])
// CHECK:         function.def @length__spec_1(%{{.*}}: !array.type<2 x index>)
// CHECK-NOT:     @length__spec_2

// -----

// Only the casts tell what @Cell is. Where it is an array, elements become subarrays.
module attributes {llzk.lang, llzk.main = !struct.type<@Top>} {
  poly.template @Swaps {
    poly.param @In : !poly.tvar<@In>
    poly.param @Out : !poly.tvar<@Out>
    poly.param @Cell : !poly.tvar<@Cell>
    function.def @at(%any: !poly.tvar<@In>, %i: index) -> !poly.tvar<@Out> {
      %row = poly.unifiable_cast %any : (!poly.tvar<@In>) -> !array.type<? x !poly.tvar<@Cell>>
      %cell = array.read %row[%i] : <? x !poly.tvar<@Cell>>, !poly.tvar<@Cell>
      array.write %row[%i] = %cell : <? x !poly.tvar<@Cell>>, !poly.tvar<@Cell>
      %pair = array.new %cell, %cell : <1,2 x !poly.tvar<@Cell>>
      %out = poly.unifiable_cast %cell : (!poly.tvar<@Cell>) -> !poly.tvar<@Out>
      function.return %out : !poly.tvar<@Out>
    }
  }
  struct.def @Top {
    function.def @compute() -> !struct.type<@Top> {
      %i = arith.constant 1 : index
      %grid = array.new : <2,3 x i1>
      %row = function.call @Swaps::@at(%grid, %i) : (!array.type<2,3 x i1>, index) -> !array.type<3 x i1>
      %bit = function.call @Swaps::@at(%row, %i) : (!array.type<3 x i1>, index) -> i1
      %self = struct.new : <@Top>
      function.return %self : !struct.type<@Top>
    }
    function.def @constrain(%self: !struct.type<@Top>) { function.return }
  }
}

// CHECK-LABEL: function.def @at__spec_0
// CHECK-SAME:    poly.arguments = [!array.type<2,3 x i1>, !array.type<3 x i1>, !array.type<3 x i1>]
// CHECK:         %[[CELL:.*]] = array.extract %[[ROW:.*]][%{{.*}}] : {{.*}}<?,3 x i1>
// CHECK-NEXT:    array.insert %[[ROW]][%{{.*}}] = %[[CELL]]
// CHECK-NEXT:    %[[PAIR:.*]] = array.new : {{.*}}<1,2,3 x i1>
// CHECK-COUNT-2: array.insert %[[PAIR]][%{{.*}}, %{{.*}}] = %[[CELL]]
// CHECK-LABEL: function.def @at__spec_1
// CHECK-SAME:    poly.arguments = [!array.type<3 x i1>, i1, i1]
// CHECK:         array.read
// CHECK-NEXT:    array.write

// -----

// A clone stays in its source's module. Paths in it start at its root, and its origin at the outermost.
module attributes {llzk.lang, llzk.main = !struct.type<@Top>} {
  module @Lib attributes {llzk.lang} {
    module @Parts {
      poly.template @Gates {
        poly.param @N : index
        struct.def @Gate {
          function.def @compute() -> !struct.type<@Parts::@Gates::@Gate<[@N]>> {
            %self = struct.new : <@Parts::@Gates::@Gate<[@N]>>
            function.return %self : !struct.type<@Parts::@Gates::@Gate<[@N]>>
          }
          function.def @constrain(%self: !struct.type<@Parts::@Gates::@Gate<[@N]>>) { function.return }
        }
      }
    }
    poly.template @Ids {
      poly.param @T : !poly.tvar<@T>
      function.def @same(%x: !poly.tvar<@T>) -> !poly.tvar<@T> { function.return %x : !poly.tvar<@T> }
    }
  }
  struct.def @Top {
    function.def @compute() -> !struct.type<@Top> {
      %gate = function.call @Lib::@Parts::@Gates::@Gate::@compute() : () -> !struct.type<@Lib::@Parts::@Gates::@Gate<[8]>>
      %same = function.call @Lib::@Ids::@same(%gate) : (!struct.type<@Lib::@Parts::@Gates::@Gate<[8]>>) -> !struct.type<@Lib::@Parts::@Gates::@Gate<[8]>>
      %self = struct.new : <@Top>
      function.return %self : !struct.type<@Top>
    }
    function.def @constrain(%self: !struct.type<@Top>) { function.return }
  }
}

// CHECK-LABEL: module @Parts
// CHECK:         struct.def @Gate__spec_1
// CHECK-NEXT:      @compute() -> !struct.type<@Parts::@Gate__spec_1>
// CHECK:         poly.origin = @Lib::@Parts::@Gates::@Gate
// CHECK:       function.def @same__spec_0(%{{.*}}: !struct.type<@Parts::@Gate__spec_1>)
// CHECK-SAME:    poly.arguments = [!struct.type<@Lib::@Parts::@Gates::@Gate<[8]>>], poly.origin = @Lib::@Ids::@same
// CHECK:       struct.def @Top__spec_0
// CHECK:         function.call @Lib::@Parts::@Gate__spec_1::@compute() : () -> !struct.type<@Lib::@Parts::@Gate__spec_1>
// CHECK-NEXT:    function.call @Lib::@same__spec_0(

// -----

// A branch whose cast is impossible in this instance must not be taken.
module attributes {llzk.lang, llzk.main = !struct.type<@Top>} {
  poly.template @Tables {
    poly.param @Out : !poly.tvar<@Out>
    function.def @table(%is_long: i1) -> !poly.tvar<@Out> {
      %out = scf.if %is_long -> !poly.tvar<@Out> {
        %long = array.new : <9 x i1>
        %any = poly.unifiable_cast %long : (!array.type<9 x i1>) -> !poly.tvar<@Out>
        scf.yield %any : !poly.tvar<@Out>
      } else {
        %short = array.new : <4 x i1>
        %any = poly.unifiable_cast %short : (!array.type<4 x i1>) -> !poly.tvar<@Out>
        scf.yield %any : !poly.tvar<@Out>
      }
      function.return %out : !poly.tvar<@Out>
    }
  }
  struct.def @Top {
    function.def @compute(%is_long: i1) -> !struct.type<@Top> {
      %table = function.call @Tables::@table(%is_long) : (i1) -> !array.type<4 x i1>
      %self = struct.new : <@Top>
      function.return %self : !struct.type<@Top>
    }
    function.def @constrain(%self: !struct.type<@Top>, %is_long: i1) { function.return }
  }
}

// CHECK-LABEL: function.def @table__spec_0
// CHECK:         %[[NEVER:.*]] = arith.constant false
// CHECK-NEXT:    bool.assert %[[NEVER]], "this instance cannot cast !array.type<9 x i1> to !array.type<4 x i1>"
// CHECK-NEXT:    llzk.nondet : !array.type<4 x i1>
// CHECK:       } else {
// CHECK:         poly.unifiable_cast
