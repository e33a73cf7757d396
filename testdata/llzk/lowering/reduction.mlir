// A product is reduced without a division, in each field. Other fields are refused.
// RUN: for field in babybear koalabear mersenne31 goldilocks; do \
// RUN:   weftc opt %s -p "llzk-monomorphize-templates,llzk-lower-compute{field=$field}" | FileCheck %s \
// RUN:     --check-prefixes=CHECK,$field --implicit-check-not=arith.div --implicit-check-not=arith.rem || exit 1; \
// RUN: done
// RUN: echo '{"a": 3, "b": 4}' > in.json
// RUN: not weftc witness %s --inputs in.json --field bn254 --on fabric 2>&1 | FileCheck %s --check-prefix=WIDE
// WIDE: error: the field `bn254` has no lowering

// CHECK: func.func @compute(%{{.*}}: memref<1xi64> {llvm.noalias}, %{{.*}}: memref<1xi64> {llvm.noalias}, %{{.*}}: memref<1xi64> {llvm.noalias}) -> (index, index, index)
// CHECK-NOT: memref.alloca
// babybear-COUNT-3: arith.muli
// koalabear-COUNT-3: arith.muli
// mersenne31: arith.muli
// goldilocks-COUNT-6: arith.muli
// CHECK-NOT: arith.muli
// CHECK: arith.minui
// CHECK-NEXT: memref.store

!F = !felt.type
!Main = !struct.type<@Main>
module attributes {llzk.lang, llzk.main = !Main} {
  struct.def @Main {
    struct.member @product : !F {llzk.pub}
    function.def @compute(%a: !F {function.arg_name = "a"}, %b: !F {function.arg_name = "b"}) -> !Main {
      %self = struct.new : !Main
      %product = felt.mul %a, %b : !F
      struct.writem %self[@product] = %product : !Main, !F
      function.return %self : !Main
    }
    function.def @constrain(%self: !Main, %a: !F, %b: !F) { function.return }
  }
}
