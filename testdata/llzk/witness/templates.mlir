// RUN: echo '{"x": 1000003}' > in.json
// RUN: weftc witness %s --inputs in.json --check --stats stats.json 2> summary | FileCheck %s --match-full-lines --strict-whitespace
// RUN: FileCheck %s --check-prefix=SUMMARY < summary
// RUN: FileCheck %s --check-prefix=STATS < stats.json

// `powers` is x, x^3, x^5 modulo 2^31 - 1, by Python. Keys are sorted, and private members are left out.
//      CHECK:{
// CHECK-NEXT:  "factorial": "3628800",
// CHECK-NEXT:  "last": "1953433226",
// CHECK-NEXT:  "powers": [
// CHECK-NEXT:    {
// CHECK-NEXT:      "value": "1000003"
// CHECK-NEXT:    },
// CHECK-NEXT:    {
// CHECK-NEXT:      "value": "1049561761"
// CHECK-NEXT:    },
// CHECK-NEXT:    {
// CHECK-NEXT:      "value": "1953433226"
// CHECK-NEXT:    }
// CHECK-NEXT:  ],
// CHECK-NEXT:  "scaled": "2147483640"
// CHECK-NEXT:}

// Each power has one constraint for each step and one for its value: 2 + 4 + 6.
// SUMMARY: weftc: check passed: 12 constraints held
// STATS: "format": 1,
// STATS-NEXT: "on": "source",

!F = !felt.type<"mersenne31">
!Odd = !struct.type<@Power::@Of<[affine_map<(i) -> (2 * i + 1)>]>>
!Main = !struct.type<@Top::@Main<[@Count, @Scale]>>

module attributes {llzk.lang, llzk.main = !struct.type<@Top::@Main<[3, -1]>>} {
  global.def const @Seven : !F = 7

  poly.template @Power {
    poly.param @N : index
    poly.expr @Steps {
      %n = poly.read_const @N : index
      %one = arith.constant 1 : index
      %steps = arith.addi %n, %one : index
      poly.yield %steps : index
    }
    // Nothing needs this, so it is no error.
    poly.expr @Unused {
      %zero = arith.constant 0 : index
      %never = arith.divsi %zero, %zero : index
      poly.yield %never : index
    }
    struct.def @Of {
      struct.member @value : !F {llzk.pub}
      struct.member @steps : !array.type<@Steps x !F>
      function.def @compute(%x: !F) -> !struct.type<@Power::@Of<[@N]>> {
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %n = poly.read_const @N : index
        %one = felt.const 1 : !F
        %steps = array.new : <@Steps x !F>
        array.write %steps[%c0] = %one : <@Steps x !F>, !F
        %value = scf.for %i = %c0 to %n step %c1 iter_args(%last = %one) -> !F {
          %next = felt.mul %last, %x : !F, !F
          %j = poly.applymap(%i) affine_map<(i) -> (i + 1)>
          array.write %steps[%j] = %next : <@Steps x !F>, !F
          scf.yield %next : !F
        }
        %self = struct.new : <@Power::@Of<[@N]>>
        struct.writem %self[@steps] = %steps : <@Power::@Of<[@N]>>, !array.type<@Steps x !F>
        struct.writem %self[@value] = %value : <@Power::@Of<[@N]>>, !F
        function.return %self : !struct.type<@Power::@Of<[@N]>>
      }
      function.def @constrain(%self: !struct.type<@Power::@Of<[@N]>>, %x: !F) {
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %n = poly.read_const @N : index
        %steps = struct.readm %self[@steps] : <@Power::@Of<[@N]>>, !array.type<@Steps x !F>
        scf.for %i = %c0 to %n step %c1 {
          %j = arith.addi %i, %c1 : index
          %last = array.read %steps[%i] : <@Steps x !F>, !F
          %next = array.read %steps[%j] : <@Steps x !F>, !F
          %product = felt.mul %last, %x : !F, !F
          constrain.eq %next, %product : !F, !F
        }
        %value = struct.readm %self[@value] : <@Power::@Of<[@N]>>, !F
        constrain.in %steps, %value : !array.type<@Steps x !F>, !F
        function.return
      }
    }
  }

  // Both parameters are inferred from the argument.
  poly.template @Arrays {
    poly.param @Length
    poly.param @Element : !poly.tvar<@Element>
    function.def @last(%all: !array.type<@Length x !poly.tvar<@Element>>) -> !poly.tvar<@Element> {
      %length = poly.read_const @Length : index
      %i = poly.applymap(%length) affine_map<(n) -> (n - 1)>
      %last = array.read %all[%i] : <@Length x !poly.tvar<@Element>>, !poly.tvar<@Element>
      function.return %last : !poly.tvar<@Element>
    }
  }

  poly.template @Factorial {
    poly.param @K : index
    poly.expr @Less {
      %k = poly.read_const @K : index
      %less = poly.applymap(%k) affine_map<(k) -> (k - 1)>
      poly.yield %less : index
    }
    function.def @of() -> !F {
      %k = poly.read_const @K : index
      %c1 = arith.constant 1 : index
      %felt = poly.read_const @K : !F
      %is_base = arith.cmpi eq, %k, %c1 : index
      %result = scf.if %is_base -> !F {
        scf.yield %felt : !F
      } else {
        %rest = function.call @Factorial::@of<[@Less]>() : () -> !F
        %product = felt.mul %felt, %rest : !F, !F
        scf.yield %product : !F
      }
      function.return %result : !F
    }
  }

  poly.template @Top {
    poly.param @Count : index
    poly.param @Scale : !F
    struct.def @Main {
      struct.member @scaled : !F {llzk.pub}
      struct.member @powers : !array.type<@Count x !Odd> {llzk.pub}
      struct.member @last : !F {llzk.pub}
      struct.member @factorial : !F {llzk.pub}
      function.def @compute(%x: !F {function.arg_name = "x"}) -> !Main {
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %count = poly.read_const @Count : index
        %powers = array.new : <@Count x !Odd>
        scf.for %i = %c0 to %count step %c1 {
          %power = function.call @Power::@Of::@compute(%x) {(%i)} : (!F) -> !Odd
          array.write %powers[%i] = %power : <@Count x !Odd>, !Odd
        }
        %highest = function.call @Arrays::@last(%powers) : (!array.type<@Count x !Odd>) -> !Odd
        %last = struct.readm %highest[@value] : !Odd, !F
        %factorial = function.call @Factorial::@of<[10]>() : () -> !F
        %scale = poly.read_const @Scale : !F
        %seven = global.read @Seven : !F
        %scaled = felt.mul %scale, %seven : !F, !F
        %self = struct.new : !Main
        struct.writem %self[@powers] = %powers : !Main, !array.type<@Count x !Odd>
        struct.writem %self[@last] = %last : !Main, !F
        struct.writem %self[@factorial] = %factorial : !Main, !F
        struct.writem %self[@scaled] = %scaled : !Main, !F
        function.return %self : !Main
      }
      function.def @constrain(%self: !Main, %x: !F) {
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %powers = struct.readm %self[@powers] : !Main, !array.type<@Count x !Odd>
        %count = array.len %powers, %c0 : <@Count x !Odd>
        scf.for %i = %c0 to %count step %c1 {
          %power = array.read %powers[%i] : <@Count x !Odd>, !Odd
          function.call @Power::@Of::@constrain(%power, %x) : (!Odd, !F) -> ()
        }
        function.return
      }
    }
  }
}
