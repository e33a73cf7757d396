// A rolled call chooses its specialization as the loop runs, and the members of a family differ in size.
// RUN: echo '{"x": 3}' > in.json
// RUN: weftc witness %s --inputs in.json --on fabric --search off --check | tr -d ' \n"' | FileCheck %s
// CHECK: {calls:3,last:27,runs:[{powers:[3]},{powers:[3,9]},{powers:[3,9,27]}]}

!F = !felt.type<"mersenne31">
#length = affine_map<(i) -> (i + 1)>
!Run = !struct.type<@Run::@Run<[@N]>>
!Rolled = !struct.type<@Run::@Run<[#length]>>
!Runs = !array.type<3 x !Rolled>
!Main = !struct.type<@Main>
module attributes {llzk.lang, llzk.main = !Main} {
  global.def @calls : index = 0
  poly.template @Run {
    poly.param @N : index
    struct.def @Run {
      struct.member @powers : !array.type<@N x !F> {llzk.pub}
      function.def @compute(%x: !F) -> !Run {
        %self = struct.new : !Run
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %n = poly.read_const @N : index
        %powers = array.new : !array.type<@N x !F>
        %unused = scf.for %i = %c0 to %n step %c1 iter_args(%power = %x) -> (!F) {
          array.write %powers[%i] = %power : !array.type<@N x !F>, !F
          %next = felt.mul %power, %x : !F
          scf.yield %next : !F
        }
        struct.writem %self[@powers] = %powers : !Run, !array.type<@N x !F>
        %calls = global.read @calls : index
        %more = arith.addi %calls, %c1 : index
        global.write @calls = %more : index
        function.return %self : !Run
      }
      function.def @constrain(%self: !Run, %x: !F) { function.return }
    }
  }
  struct.def @Main {
    struct.member @runs : !Runs {llzk.pub}
    struct.member @last : !F {llzk.pub}
    struct.member @calls : index {llzk.pub}
    function.def @compute(%x: !F {function.arg_name = "x"}) -> !Main {
      %self = struct.new : !Main
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %c3 = arith.constant 3 : index
      %runs = array.new : !Runs
      scf.for %i = %c0 to %c3 step %c1 {
        %run = function.call @Run::@Run::@compute(%x) {(%i)} : (!F) -> !Rolled
        array.write %runs[%i] = %run : !Runs, !Rolled
      }
      struct.writem %self[@runs] = %runs : !Main, !Runs
      %longest = array.read %runs[%c2] : !Runs, !Rolled
      %powers = struct.readm %longest[@powers] : !Rolled, !array.type<#length x !F>
      %length = array.len %powers, %c0 : !array.type<#length x !F>
      %end = poly.applymap(%length) affine_map<(n) -> (n - 1)>
      %last = array.read %powers[%end] : !array.type<#length x !F>, !F
      struct.writem %self[@last] = %last : !Main, !F
      %calls = global.read @calls : index
      struct.writem %self[@calls] = %calls : !Main, index
      function.return %self : !Main
    }
    function.def @constrain(%self: !Main, %x: !F) { function.return }
  }
}
