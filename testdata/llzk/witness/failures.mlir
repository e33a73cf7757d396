// Each failure of a run names its place, and the calls that led there. The input chooses which happens.
// RUN: for case in 0 1 2 3 4 5 6 7 8 9 10 11; do echo "[$case]" > in.json; \
// RUN:   not weftc witness %s --inputs in.json --check --max-cycles 100000 2>&1 > out || exit; test ! -s out || exit; \
// RUN: done | FileCheck %s

// Without --check, a constraint has no say.
// RUN: weftc witness %s --inputs in.json | FileCheck %s --check-prefix=UNCHECKED
// UNCHECKED: "out": "0"

!F = !felt.type<"goldilocks">
!Main = !struct.type<@Main>

module attributes {llzk.lang, llzk.main = !Main} {
  poly.template @Guard {
    poly.param @Limit : index
    function.def @below(%i: index) {
      %limit = poly.read_const @Limit : index
      %is_below = arith.cmpi slt, %i, %limit : index
      // CHECK: failures.mlir:[[#@LINE+1]]:7: error: assertion failed: too large
      bool.assert %is_below, "too large"
      function.return
    }
  }

  function.def private @elsewhere() attributes {extern}

  struct.def @Main {
    struct.member @out : !F {llzk.pub}
    function.def @compute(%case: !F) -> !Main attributes {function.allow_non_native_field_ops} {
      %i = cast.toindex %case : !F
      %c0 = arith.constant 0 : index
      %zero = felt.const 0 : !F
      scf.index_switch %i
      case 0 {
        // CHECK: failures.mlir:[[#@LINE+1]]:9: note: in this call of `@Guard::@below`, with Limit = -4
        function.call @Guard::@below<[-4]>(%i) : (index) -> ()
        scf.yield
      }
      case 1 {
        // CHECK: failures.mlir:[[#@LINE+1]]:{{.*}}: error: zero has no inverse
        %inverse = felt.inv %zero : !F
        scf.yield
      }
      case 2 {
        %pair = array.new : <2 x !F>
        // CHECK: failures.mlir:[[#@LINE+1]]:{{.*}}: error: the index 2 is out of range for a dimension of size 2
        %third = array.read %pair[%i] : <2 x !F>, !F
        scf.yield
      }
      case 3 {
        %negative = felt.neg %case : !F
        // CHECK: failures.mlir:[[#@LINE+1]]:{{.*}}: error: {{.*}} does not fit {{.*}} 18446744069414584318
        %j = cast.toindex %negative : !F
        scf.yield
      }
      case 4 {
        %step = arith.subi %i, %i : index
        // CHECK: failures.mlir:[[#@LINE+1]]:9: error: the step of this loop is 0, and must be positive
        scf.for %j = %c0 to %i step %step {}
        scf.yield
      }
      case 5 {
        // CHECK: failures.mlir:[[#@LINE+1]]:{{.*}}: error: {{.*}} is too large: an array has at most 16777216 elements
        %huge = array.new{(%i)} : <affine_map<(i) -> (i * 1000000000)> x !F>
        scf.yield
      }
      case 6 {
        // CHECK: error: the evaluation has not ended after 100000 steps
        // CHECK: help: look for a loop that never ends, or raise --max-cycles
        %true = arith.constant true
        scf.while : () -> () { scf.condition(%true) } do { scf.yield }
        scf.yield
      }
      case 7 {
        // CHECK: error: calls nest more than 2000 deep
        // CHECK: note: in this call of `@forever` (4 times)
        // CHECK: note: calls left out here: 1991
        // CHECK: failures.mlir:[[#@LINE+1]]:9: note: in this call of `@forever`
        function.call @forever() : () -> ()
        scf.yield
      }
      case 8 {
        // CHECK: failures.mlir:[[#@LINE+1]]:9: error: `@elsewhere` has no body, so it cannot be evaluated
        function.call @elsewhere() : () -> ()
        scf.yield
      }
      case 9 {
        // CHECK: error: a template's arguments have more than 10000 parts
        function.call @Doubling::@grow(%case) : (!F) -> ()
        scf.yield
      }
      case 10 {
        // CHECK: failures.mlir:[[#@LINE+1]]:{{.*}}: error: division by zero
        %quotient = felt.div %case, %zero : !F, !F
        scf.yield
      }
      default { scf.yield }
      %self = struct.new : !Main
      function.return %self : !Main
    }
    function.def @constrain(%self: !Main, %case: !F) {
      %out = struct.readm %self[@out] : !Main, !F
      %left = array.new %out, %out : <2 x !F>
      %right = array.new %out, %case : <2 x !F>
      // CHECK: failures.mlir:[[#@LINE+1]]:7: error: constraint failed at [1]: 0 is not equal to 11
      constrain.eq %left, %right : !array.type<2 x !F>, !array.type<2 x !F>
      function.return
    }
  }

  function.def @forever() {
    function.call @forever() : () -> ()
    function.return
  }

  poly.template @Doubling {
    poly.param @T : !poly.tvar<@T>
    function.def @grow(%x: !poly.tvar<@T>) {
      %pair = pod.new : <[@a: !poly.tvar<@T>, @b: !poly.tvar<@T>]>
      function.call @Doubling::@grow(%pair) : (!pod.type<[@a: !poly.tvar<@T>, @b: !poly.tvar<@T>]>) -> ()
      function.return
    }
  }
}
