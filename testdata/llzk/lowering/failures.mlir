// Each level reports the evaluator's first error, and ends although the loop's test is then nonsense.
// RUN: same() { echo "$1" > in.json; \
// RUN:   not weftc witness %s --inputs in.json 2>&1 | tee source.txt && \
// RUN:   for level in $2; do not weftc witness %s --inputs in.json --on $level --search off 2>&1 | diff source.txt - || return 1; done; }; \
// RUN: ( same '{"x": 0, "at": -7}' "candidate dataflow fabric" && same '{"x": 1, "at": 3}' candidate && \
// RUN:   same '{"x": 5, "at": 2}' fabric && same '{"x": "18446744069414584320", "at": 0}' candidate ) | FileCheck %s
// RUN: echo '{"x": 4, "at": 1}' > in.json
// RUN: not weftc witness %s --inputs in.json --on fabric --search off --max-cycles 3000 --fabric small 2>&1 | FileCheck %s --check-prefix=ENDLESS
// ENDLESS: raise --max-cycles

!F = !felt.type<"goldilocks">
!Steps = !array.type<3 x !F>
!Main = !struct.type<@Main>
module attributes {llzk.lang, llzk.main = !Main} {
  function.def @invert(%x: !F) -> !F attributes {function.allow_non_native_field_ops} {
    // CHECK: failures.mlir:[[@LINE+1]]:{{[0-9]+}}: error: zero has no inverse
    %inverse = felt.inv %x : !F
    function.return %inverse : !F
  }
  struct.def @Main {
    struct.member @out : !F {llzk.pub}
    function.def @compute(%x: !F {function.arg_name = "x"}, %at: index {function.arg_name = "at"}) -> !Main
        attributes {function.allow_non_native_field_ops} {
      %self = struct.new : !Main
      %zero = felt.const 0 : !F
      %one = felt.const 1 : !F
      %five = felt.const 5 : !F
      // CHECK: in this call of `@invert`
      %inverse = function.call @invert(%x) : (!F) -> !F
      %steps = array.new %zero, %zero, %one : !Steps
      // CHECK: failures.mlir:[[@LINE+1]]:{{[0-9]+}}: error: the index 3 is out of range for a dimension of size 3
      %step = array.read %steps[%at] : !Steps, !F
      %end = scf.while (%left = %x) : (!F) -> !F {
        %more = bool.cmp ne(%left, %zero) : !F
        scf.condition(%more) %left : !F
      } do {
      ^bb0(%left: !F):
        %next = felt.sub %left, %step : !F
        %is_allowed = bool.cmp ne(%left, %five) : !F
        // CHECK: failures.mlir:[[@LINE+1]]:{{[0-9]+}}: error: assertion failed: five is left
        bool.assert %is_allowed, "five is left"
        // CHECK: failures.mlir:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}does not fit{{.*}}: it is 18446744069414584320
        %unused = cast.toindex %left : !F
        scf.yield %next : !F
      }
      struct.writem %self[@out] = %end : !Main, !F
      function.return %self : !Main
    }
    function.def @constrain(%self: !Main, %x: !F, %at: index) { function.return }
  }
}
