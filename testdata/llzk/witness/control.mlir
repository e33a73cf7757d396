// RUN: echo '{"n": 27}' > in.json
// RUN: weftc witness %s --inputs in.json | tr -d ' \n"' | FileCheck %s

// 27 reaches 1 in 111 steps; the 27th Fibonacci number; gcd(27, 18); the second case; 100 and 200 below 250.
// CHECK: {results:[111,196418,9,18,2]}

!F = !felt.type<"bn254">
!Main = !struct.type<@Main>

module attributes {llzk.lang, llzk.main = !Main} {
  function.def @collatz(%n: !F) -> !F attributes {function.allow_non_native_field_ops} {
    %zero = felt.const 0 : !F
    %one = felt.const 1 : !F
    %three = felt.const 3 : !F
    %steps:2 = scf.while (%x = %n, %count = %zero) : (!F, !F) -> (!F, !F) {
      %is_done = bool.cmp eq(%x, %one) : !F, !F
      %goes_on = bool.not %is_done
      scf.condition(%goes_on) %count, %x : !F, !F
    } do {
    ^bb0(%count: !F, %x: !F):
      %bit = felt.bit_and %x, %one : !F, !F
      %is_odd = bool.cmp ne(%bit, %zero) : !F, !F
      %next = scf.if %is_odd -> !F {
        %triple = felt.mul %x, %three : !F, !F
        %up = felt.add %triple, %one : !F, !F
        scf.yield %up : !F
      } else {
        %down = felt.shr %x, %one : !F, !F
        scf.yield %down : !F
      }
      %more = felt.add %count, %one : !F, !F
      scf.yield %next, %more : !F, !F
    }
    function.return %steps#0 : !F
  }

  function.def @gcd(%first: index, %second: index) -> index {
    %c0 = arith.constant 0 : index
    cf.br ^test(%first, %second : index, index)
  ^test(%a: index, %b: index):
    %is_done = arith.cmpi eq, %b, %c0 : index
    cf.cond_br %is_done, ^done, ^reduce
  ^reduce:
    %rest = arith.remui %a, %b : index
    cf.br ^test(%b, %rest : index, index)
  ^done:
    function.return %a : index
  }

  struct.def @Main {
    struct.member @results : !array.type<5 x !F> {llzk.pub}
    function.def @compute(%n: !F {function.arg_name = "n"}) -> !Main attributes {function.allow_non_native_field_ops} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c18 = arith.constant 18 : index
      %zero = felt.const 0 : !F
      %one = felt.const 1 : !F
      %index = cast.toindex %n : !F
      %steps = function.call @collatz(%n) : (!F) -> !F
      // The values that a loop carries change all at once.
      %fibonacci:2 = scf.for %i = %c0 to %index step %c1 iter_args(%high = %one, %low = %zero) -> (!F, !F) {
        %sum = felt.add %high, %low : !F, !F
        scf.yield %sum, %high : !F, !F
      }
      %gcd = function.call @gcd(%index, %c18) : (index, index) -> index
      %case = scf.index_switch %gcd -> index
      case 3 { scf.yield %c1 : index }
      case 9 { scf.yield %c18 : index }
      default { scf.yield %c0 : index }
      // The counter does not wrap around to start again.
      %step = arith.constant 100 : i8
      %bound = arith.constant 250 : i8
      %trips = scf.for unsigned %i = %step to %bound step %step iter_args(%count = %zero) -> (!F) : i8 {
        %more = felt.add %count, %one : !F, !F
        scf.yield %more : !F
      }
      %gcd_felt = cast.tofelt %gcd : index, !F
      %case_felt = cast.tofelt %case : index, !F
      %results = array.new %steps, %fibonacci#1, %gcd_felt, %case_felt, %trips : <5 x !F>
      %self = struct.new : !Main
      struct.writem %self[@results] = %results : !Main, !array.type<5 x !F>
      function.return %self : !Main
    }
    function.def @constrain(%self: !Main, %n: !F) { function.return }
  }
}
