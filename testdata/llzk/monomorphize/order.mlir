// Clones are numbered as they are asked for, and every struct is explored before any function.
// RUN: weftc opt %s --split-input-file --llzk-monomorphize-templates -o %t
// RUN: FileCheck %s < %t
// RUN: weftc opt %t --split-input-file --llzk-monomorphize-templates | diff %t -

module attributes {llzk.lang, llzk.main = !struct.type<@Trees::@Tree<[2]>>} {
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
  poly.template @Boxes {
    poly.param @T : !poly.tvar<@T>
    struct.def @Box {
      struct.member @content : !poly.tvar<@T>
      struct.member @lock : !struct.type<@Gates::@Gate<[20]>>
      function.def @compute() -> !struct.type<@Boxes::@Box<[@T]>> {
        %self = struct.new : <@Boxes::@Box<[@T]>>
        function.return %self : !struct.type<@Boxes::@Box<[@T]>>
      }
      function.def @constrain(%self: !struct.type<@Boxes::@Box<[@T]>>) { function.return }
    }
  }
  function.def @helper() attributes {function.allow_witness} {
    %gate = function.call @Gates::@Gate::@compute() : () -> !struct.type<@Gates::@Gate<[30]>>
    function.return
  }
  poly.template @Trees {
    poly.param @Depth : index
    poly.expr @Width {
      %depth = poly.read_const @Depth : index
      %width = arith.muli %depth, %depth : index
      poly.yield %width : index
    }
    struct.def @Tree {
      struct.member @box : !struct.type<@Boxes::@Box<[!struct.type<@Gates::@Gate<[@Width]>>]>>
      struct.member @row : !array.type<@Width x i1>
      function.def @compute() -> !struct.type<@Trees::@Tree<[@Depth]>> {
        function.call @helper() : () -> ()
        %width = poly.read_const @Width : index
        %rolled = function.call @Gates::@Gate::@compute() {(%width)} : () -> !struct.type<@Gates::@Gate<[affine_map<(w) -> (w + 6)>]>>
        %new = function.call @Gates::@Gate::@compute() : () -> !struct.type<@Gates::@Gate<[@Depth]>>
        %again = function.call @Gates::@Gate::@compute() : () -> !struct.type<@Gates::@Gate<[4]>>
        %self = struct.new : <@Trees::@Tree<[@Depth]>>
        function.return %self : !struct.type<@Trees::@Tree<[@Depth]>>
      }
      function.def @constrain(%self: !struct.type<@Trees::@Tree<[@Depth]>>) { function.return }
    }
  }
}

// CHECK-LABEL: llzk.main = !struct.type<@Tree__spec_0>
// CHECK:       poly.template @Trees
// CHECK:         poly.read_const @Width
// CHECK:       struct.def @Tree__spec_0
// CHECK-NEXT:    @box : !struct.type<@Box__spec_2>
// CHECK-NEXT:    @row : !array.type<4 x i1>
// CHECK-NEXT:    @compute() -> !struct.type<@Tree__spec_0>
// CHECK-NEXT:      function.call @helper__spec_0()
// CHECK-NEXT:      arith.constant 4 : index
// CHECK-NEXT:      function.call @Gates::@Gate::@compute() {{.*}} {poly.family_specializations = [3]}
// CHECK-NEXT:      function.call @Gate__spec_4::@compute() : () -> !struct.type<@Gate__spec_4>
// CHECK-NEXT:      function.call @Gate__spec_1::@compute() : () -> !struct.type<@Gate__spec_1>
// CHECK:       } {poly.arguments = [2 : index], poly.origin = @Trees::@Tree, poly.specialization_id = 0 : i64}
// CHECK:       } {poly.arguments = [4 : index], poly.origin = @Gates::@Gate, poly.specialization_id = 1 : i64}
// CHECK:         @content : !struct.type<@Gate__spec_1>
// CHECK:       } {poly.arguments = [!struct.type<@Gates::@Gate<[4]>>], poly.origin = @Boxes::@Box, poly.specialization_id = 2 : i64}
// CHECK:       } {poly.arguments = [10 : index], poly.origin = @Gates::@Gate, poly.specialization_id = 3 : i64}
// CHECK:       } {poly.arguments = [2 : index], poly.origin = @Gates::@Gate, poly.specialization_id = 4 : i64}
// CHECK:       function.def @helper__spec_0() {{.*}} poly.arguments = [], poly.origin = @helper}
// CHECK-NEXT:    function.call @Gate__spec_6::@compute()
// CHECK:       } {poly.arguments = [20 : index], poly.origin = @Gates::@Gate, poly.specialization_id = 5 : i64}
// CHECK:       } {poly.arguments = [30 : index], poly.origin = @Gates::@Gate, poly.specialization_id = 6 : i64}
// CHECK-NEXT:  }

// -----

// A clone from an earlier run is reused, its id is not given again, and neither is a name in use.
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
  struct.def @Gate__spec_5 {
    function.def @compute() -> !struct.type<@Gate__spec_5> {
      %self = struct.new : <@Gate__spec_5>
      function.return %self : !struct.type<@Gate__spec_5>
    }
    function.def @constrain(%self: !struct.type<@Gate__spec_5>) { function.return }
  } {poly.arguments = [1 : index], poly.origin = @Gates::@Gate, poly.specialization_id = 5 : i64}
  function.def @Gate__spec_7() { function.return }
  struct.def @Top {
    struct.member @old : !struct.type<@Gates::@Gate<[1]>>
    struct.member @new : !struct.type<@Gates::@Gate<[2]>>
    function.def @compute() -> !struct.type<@Top> {
      %self = struct.new : <@Top>
      function.return %self : !struct.type<@Top>
    }
    function.def @constrain(%self: !struct.type<@Top>) { function.return }
  }
}

// CHECK-LABEL: llzk.main = !struct.type<@Top__spec_6>
// CHECK:       struct.def @Top__spec_6
// CHECK-NEXT:    @old : !struct.type<@Gate__spec_5>
// CHECK-NEXT:    @new : !struct.type<@Gate__spec_7_0>
