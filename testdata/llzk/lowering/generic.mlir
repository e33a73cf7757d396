// A witness needs more than the pass alone accepts: felts in the field of `--field`, and a loop over an unknown length.
// RUN: echo '[5]' > in.json
// RUN: weftc witness %s --inputs in.json --field babybear --on fabric --search off --check | tr -d ' \n"' | FileCheck %s
// The parameter is 2 modulo the prime, so this is 2 * (5 + 2 + 4).
// CHECK: {sum:22}
// RUN: not weftc opt %s --llzk-monomorphize-templates 2>&1 | FileCheck %s --check-prefix=PASS
// PASS: error: the expression `@Square` has no known value
// RUN: sed 's/babybear/babybeer/' %s > misspelled.mlir
// RUN: not weftc witness misspelled.mlir --inputs in.json 2>&1 | FileCheck %s --check-prefix=FIELD
// FIELD: misspelled.mlir:{{[0-9:]+}} error: no field is called `babybeer`

!F = !felt.type<"babybear">
!Row = !array.type<3 x !F>
!Twice = !array.type<2 x !poly.tvar<@E>>
!Rows = !array.type<@N,3 x !F>
!Main = !struct.type<@Main::@Main<[@K]>>
module attributes {llzk.lang, llzk.main = !struct.type<@Main::@Main<[#felt<const 2013265923>]>>} {
  poly.template @Twice {
    poly.param @E : !poly.tvar<@E>
    function.def @of(%element: !poly.tvar<@E>) -> !Twice {
      %both = array.new %element, %element : !Twice
      function.return %both : !Twice
    }
  }
  poly.template @Sum {
    poly.param @N : index
    function.def @of(%rows: !Rows) -> !F {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c3 = arith.constant 3 : index
      %zero = felt.const 0 : !F
      %count = array.len %rows, %c0 : !Rows
      %all = scf.for %i = %c0 to %count step %c1 iter_args(%outer = %zero) -> (!F) {
        %row = scf.for unsigned %j = %c0 to %c3 step %c1 iter_args(%inner = %outer) -> (!F) {
          %element = array.read %rows[%i, %j] : !Rows, !F
          %next = felt.add %inner, %element : !F
          scf.yield %next : !F
        }
        scf.yield %row : !F
      }
      function.return %all : !F
    }
  }
  poly.template @Main {
    poly.param @K
    poly.expr @Square {
      %k = poly.read_const @K : !felt.type
      %square = felt.mul %k, %k
      poly.yield %square : !felt.type
    }
    struct.def @Main {
      struct.member @sum : !F {llzk.pub}
      function.def @product(%x: !F) -> !Main {
        %self = struct.new : !Main
        %k = poly.read_const @K : !F
        %square = poly.read_const @Square : !F
        %row = array.new %x, %k, %square : !Row
        %rows = function.call @Twice::@of(%row) : (!Row) -> !array.type<2,3 x !F>
        %sum = function.call @Sum::@of(%rows) : (!array.type<2,3 x !F>) -> !F
        %differs = bool.cmp ne(%sum, %x) : !F
        cf.assert %differs, "the sum is the input"
        struct.writem %self[@sum] = %sum : !Main, !F
        function.return %self : !Main
      }
    }
  }
}
