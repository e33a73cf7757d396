// A loop that outgrows `small` is steered by the host. Its kernels give 3^(3^4), on the RTL too.
// REQUIRES: verilator
// RUN: echo '{"x": 3}' > in.json
// RUN: weftc witness %s --inputs in.json --on rtl --fabric small --search off --check 2>&1 | FileCheck %s
// CHECK: 4 launches
// CHECK: @compute does not fit `small` at once
// CHECK: source and rtl agree
// CHECK: "out": "1241129839"

!F = !felt.type<"babybear">
!Main = !struct.type<@Main>
module attributes {llzk.lang, llzk.main = !Main} {
  struct.def @Main {
    struct.member @out : !F {llzk.pub}
    function.def @compute(%x: !F {function.arg_name = "x"}) -> !Main {
      %self = struct.new : !Main
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c4 = arith.constant 4 : index
      %out = scf.for %i = %c0 to %c4 step %c1 iter_args(%y = %x) -> (!F) {
        %square = felt.mul %y, %y : !F
        %cube = felt.mul %square, %y : !F
        scf.yield %cube : !F
      }
      struct.writem %self[@out] = %out : !Main, !F
      function.return %self : !Main
    }
    function.def @constrain(%self: !Main, %x: !F) { function.return }
  }
}
