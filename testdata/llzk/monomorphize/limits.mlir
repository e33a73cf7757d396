// What does not end meets a stated limit, and the error shows how it was reached.
// RUN: split-file --leading-lines %s %t
// RUN: not weftc opt %t/chain.llzk --llzk-monomorphize-templates 2>&1 | FileCheck %s --check-prefix=LONG
// RUN: not weftc opt %t/chain.llzk --llzk-monomorphize-templates=max-specializations=2 2>&1 | FileCheck %s --check-prefix=SHORT
// RUN: not weftc opt %t/types.llzk --llzk-monomorphize-templates 2>&1 | FileCheck %s --check-prefix=TYPES
// RUN: not weftc opt %t/loops.llzk --llzk-monomorphize-templates=max-evaluation-steps=50 2>&1 | FileCheck %s --check-prefix=STEPS
// RUN: not weftc opt %t/loops.llzk --llzk-monomorphize-templates 2>&1 | FileCheck %s --check-prefix=WHILE
// RUN: weftc opt %t/loops.llzk --llzk-monomorphize-templates='unknown-while=explore max-specializations=2' | FileCheck %s --check-prefix=EXPLORE
// RUN: not weftc opt %t/loops.llzk --llzk-monomorphize-templates='unknown-while=explore max-specializations=1' 2>&1 | FileCheck %s --check-prefix=BOTH

//--- chain.llzk
module attributes {llzk.lang, llzk.main = !struct.type<@Links::@Link<[0]>>} {
  poly.template @Links {
    poly.param @N : index
    poly.expr @Next {
      %n = poly.read_const @N : index
      %next = poly.applymap(%n) affine_map<(n) -> (n + 1)>
      poly.yield %next : index
    }
    struct.def @Link {
      // LONG: chain.llzk:[[@LINE+1]]:{{.*}} error: `@Links::@Link<[1000]>` exceeds the limit of 1000 specializations
      struct.member @next : !struct.type<@Links::@Link<[@Next]>>
      function.def @compute() -> !struct.type<@Links::@Link<[@N]>> {
        %self = struct.new : <@Links::@Link<[@N]>>
        function.return %self : !struct.type<@Links::@Link<[@N]>>
      }
      function.def @constrain(%self: !struct.type<@Links::@Link<[@N]>>) { function.return }
    }
  }
}
// LONG:      note: in `@Links::@Link<[999]>`, which is needed here
// LONG:      note: in `@Links::@Link<[996]>`
// LONG:      note: through 992 more instances
// LONG-NEXT: note: in `@Links::@Link<[3]>`
// LONG:      note: in `@Links::@Link<[0]>`, which `llzk.main` names
// LONG:      help: {{.*}}`max-specializations`

// SHORT:     error: `@Links::@Link<[2]>` exceeds the limit of 2 specializations
// SHORT:     note: in `@Links::@Link<[1]>`
// SHORT-NOT: through
// SHORT:     note: in `@Links::@Link<[0]>`

//--- types.llzk
module attributes {llzk.lang, llzk.main = !struct.type<@Pairs::@Pair<[i1]>>} {
  poly.template @Pairs {
    poly.param @T : !poly.tvar<@T>
    struct.def @Pair {
      // TYPES: types.llzk:[[@LINE+1]]:{{.*}} error: the argument for `@T` exceeds the limit of 64 levels or 10000 parts
      struct.member @twice : !struct.type<@Pairs::@Pair<[!pod.type<[@a: !poly.tvar<@T>, @b: !poly.tvar<@T>]>]>>
      function.def @compute() -> !struct.type<@Pairs::@Pair<[@T]>> {
        %self = struct.new : <@Pairs::@Pair<[@T]>>
        function.return %self : !struct.type<@Pairs::@Pair<[@T]>>
      }
      function.def @constrain(%self: !struct.type<@Pairs::@Pair<[@T]>>) { function.return }
    }
  }
}
// TYPES: note: in `@Pairs::@Pair<[!pod.type<{{.*}}...`
// TYPES: note: in `@Pairs::@Pair<[i1]>`

//--- loops.llzk
module attributes {llzk.lang, llzk.main = !struct.type<@Top>} {
  function.def @spin(%again: i1) {
    %zero = arith.constant 0 : index
    %one = arith.constant 1 : index
    %many = arith.constant 100 : index
    // STEPS: loops.llzk:[[@LINE+1]]:{{.*}} error: {{.*}} 50 {{.*}}steps
    scf.for %i = %zero to %many step %one {}
    // WHILE: loops.llzk:[[@LINE+1]]:{{.*}} error: {{.*}}condition
    scf.while : () -> () {
      scf.condition(%again)
    } do {
      scf.yield
    }
    function.return
  }
  struct.def @Top {
    function.def @compute() -> !struct.type<@Top> {
      %again = llzk.nondet : i1
      // STEPS: loops.llzk:[[@LINE+3]]:{{.*}} note: in `@spin`
      // WHILE: loops.llzk:[[@LINE+2]]:{{.*}} note: in `@spin`
      // BOTH: loops.llzk:[[@LINE+1]]:{{.*}} error: `@spin` exceeds the limit of 1 specialization
      function.call @spin(%again) : (i1) -> ()
      %self = struct.new : <@Top>
      function.return %self : !struct.type<@Top>
    }
    function.def @constrain(%self: !struct.type<@Top>) { function.return }
  }
}
// EXPLORE: function.def @spin__spec_0
// EXPLORE:   scf.for
// EXPLORE:   scf.while
