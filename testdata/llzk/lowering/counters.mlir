// In the style of circom: `while` loops with felt counters, and a subcomponent that runs once it has all its inputs.
// RUN: echo '{"x": [5, 11, 255]}' > in.json
// RUN: weftc witness %s --inputs in.json --on fabric --search off --check | tr -d ' \n"' | FileCheck %s
// CHECK: {out:{ones:13}}

!F = !felt.type<"babybear">
!Three = !array.type<3 x !F>
!Ones = !struct.type<@Ones>
!Slot = !pod.type<[@count: index, @comp: !Ones, @in: !Three]>
!Main = !struct.type<@Main>
module attributes {llzk.lang, llzk.main = !Main} {
  // The set bits of the three numbers.
  struct.def @Ones {
    struct.member @ones : !F {llzk.pub}
    function.def @compute(%x: !Three) -> !Ones attributes {function.allow_non_native_field_ops} {
      %self = struct.new : !Ones
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c3 = arith.constant 3 : index
      %zero = felt.const 0 : !F
      %one = felt.const 1 : !F
      %all = scf.for %i = %c0 to %c3 step %c1 iter_args(%before = %zero) -> (!F) {
        %number = array.read %x[%i] : !Three, !F
        %end:2 = scf.while (%rest = %number, %ones = %before) : (!F, !F) -> (!F, !F) {
          %more = bool.cmp gt(%rest, %zero) : !F
          scf.condition(%more) %rest, %ones : !F, !F
        } do {
        ^bb0(%rest: !F, %ones: !F):
          %bit = felt.bit_and %rest, %one : !F
          %half = felt.shr %rest, %one : !F
          %sum = felt.add %ones, %bit : !F
          scf.yield %half, %sum : !F, !F
        }
        scf.yield %end#1 : !F
      }
      struct.writem %self[@ones] = %all : !Ones, !F
      function.return %self : !Ones
    }
    function.def @constrain(%self: !Ones, %x: !Three) { function.return }
  }
  struct.def @Main {
    struct.member @out : !Ones {llzk.pub}
    function.def @compute(%x: !Three {function.arg_name = "x"}) -> !Main attributes {function.allow_non_native_field_ops} {
      %self = struct.new : !Main
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c3 = arith.constant 3 : index
      %zero = felt.const 0 : !F
      %one = felt.const 1 : !F
      %three = felt.const 3 : !F
      %empty = pod.new { @count = %c3 } : !Slot
      %end:2 = scf.while (%n = %zero, %slot = %empty) : (!F, !Slot) -> (!F, !Slot) {
        %more = bool.cmp lt(%n, %three) : !F
        scf.condition(%more) %n, %slot : !F, !Slot
      } do {
      ^bb0(%n: !F, %slot: !Slot):
        %i = cast.toindex %n : !F
        %number = array.read %x[%i] : !Three, !F
        %in = pod.read %slot[@in] : !Slot, !Three
        array.write %in[%i] = %number : !Three, !F
        pod.write %slot[@in] = %in : !Slot, !Three
        %count = pod.read %slot[@count] : !Slot, index
        %left = arith.subi %count, %c1 : index
        pod.write %slot[@count] = %left : !Slot, index
        %is_ready = arith.cmpi eq, %left, %c0 : index
        scf.if %is_ready {
          %inputs = pod.read %slot[@in] : !Slot, !Three
          %comp = function.call @Ones::@compute(%inputs) : (!Three) -> !Ones
          pod.write %slot[@comp] = %comp : !Slot, !Ones
        }
        %next = felt.add %n, %one : !F
        scf.yield %next, %slot : !F, !Slot
      }
      %comp = pod.read %end#1[@comp] : !Slot, !Ones
      struct.writem %self[@out] = %comp : !Main, !Ones
      function.return %self : !Main
    }
    function.def @constrain(%self: !Main, %x: !Three) { function.return }
  }
}
