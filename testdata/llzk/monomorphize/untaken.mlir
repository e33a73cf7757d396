// A branch that is never taken is kept, and asks for nothing that its types do not force.
// RUN: weftc opt %s --split-input-file --llzk-monomorphize-templates -o %t
// RUN: FileCheck %s < %t
// RUN: weftc opt %t --split-input-file --llzk-monomorphize-templates | diff %t -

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
  poly.template @Tools {
    poly.param @N : index
    function.def @plain() { function.return }
    function.def @inspect(%gate: !struct.type<@Gates::@Gate<[@N]>>) {
      %unexplored = llzk.nondet : !struct.type<@Gates::@Gate<[99]>>
      function.return
    }
  }
  struct.def @Top {
    function.def @compute() -> !struct.type<@Top> {
      %never = arith.constant false
      scf.if %never {
        %unused = function.call @Gates::@Gate::@compute() : () -> !struct.type<@Gates::@Gate<[1]>>
        %used = function.call @Gates::@Gate::@compute() : () -> !struct.type<@Gates::@Gate<[2]>>
        function.call @Tools::@plain<[1]>() : () -> ()
        function.call @Tools::@inspect(%unused) : (!struct.type<@Gates::@Gate<[1]>>) -> ()
        function.call @Tools::@inspect(%used) : (!struct.type<@Gates::@Gate<[2]>>) -> ()
      }
      %gate = function.call @Gates::@Gate::@compute() : () -> !struct.type<@Gates::@Gate<[2]>>
      %self = struct.new : <@Top>
      function.return %self : !struct.type<@Top>
    }
    function.def @constrain(%self: !struct.type<@Top>) { function.return }
  }
}

// CHECK-LABEL: struct.def @Top__spec_0
// CHECK:         scf.if
// CHECK-NEXT:      function.call @Gates::@Gate::@compute() : () -> !struct.type<@Gates::@Gate<[1]>>
// CHECK-NEXT:      function.call @Gate__spec_1::@compute() : () -> !struct.type<@Gate__spec_1>
// CHECK-NEXT:      function.call @Tools::@plain<[1]>()
// CHECK-NEXT:      function.call @Tools::@inspect(
// CHECK-NEXT:      function.call @inspect__spec_0(
// CHECK:       function.def @inspect__spec_0(%{{.*}}: !struct.type<@Gate__spec_1>)
// CHECK-NEXT:    llzk.nondet : !struct.type<@Gates::@Gate<[99]>>
// CHECK-NOT:   __spec_2

// -----

// Recursion ends with its condition, even if each call passes a cloned struct.
module attributes {llzk.lang, llzk.main = !struct.type<@Top>} {
  poly.template @Walks {
    poly.param @N : index
    poly.expr @Rest {
      %n = poly.read_const @N : index
      %one = arith.constant 1 : index
      %rest = arith.subi %n, %one : index
      poly.yield %rest : index
    }
    function.def @walk(%top: !struct.type<@Top>) {
      %n = poly.read_const @N : index
      %zero = arith.constant 0 : index
      %more = arith.cmpi sgt, %n, %zero : index
      scf.if %more {
        function.call @Walks::@walk<[@Rest]>(%top) : (!struct.type<@Top>) -> ()
      }
      function.return
    }
  }
  struct.def @Top {
    function.def @compute() -> !struct.type<@Top> {
      %top = llzk.nondet : !struct.type<@Top>
      function.call @Walks::@walk<[1]>(%top) : (!struct.type<@Top>) -> ()
      %self = struct.new : <@Top>
      function.return %self : !struct.type<@Top>
    }
    function.def @constrain(%self: !struct.type<@Top>) { function.return }
  }
}

// CHECK-LABEL: function.def @walk__spec_0
// CHECK:         function.call @walk__spec_1(
// CHECK-LABEL: function.def @walk__spec_1
// CHECK:         function.call @walk__spec_2(
// CHECK-LABEL: function.def @walk__spec_2
// CHECK:         function.call @Walks::@walk<[-2]>(
// CHECK-NOT:   @walk__spec_3

// -----

// A size that only an untaken branch has need not be possible.
module attributes {llzk.lang, llzk.main = !struct.type<@Rows::@Row<[-1]>>} {
  poly.template @Rows {
    poly.param @N : index
    struct.def @Row {
      function.def @compute() -> !struct.type<@Rows::@Row<[@N]>> {
        %never = arith.constant false
        scf.if %never {
          %row = llzk.nondet : !array.type<@N x i1>
        }
        %self = struct.new : <@Rows::@Row<[@N]>>
        function.return %self : !struct.type<@Rows::@Row<[@N]>>
      }
      function.def @constrain(%self: !struct.type<@Rows::@Row<[@N]>>) { function.return }
    }
  }
}

// CHECK-LABEL: struct.def @Row__spec_0
// CHECK:         llzk.nondet : !array.type<? x i1>
