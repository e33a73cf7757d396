// RUN: printf '\xef\xbb\xbf{"arg1": [[1, "2"], ["003", 4]],\r\n "big": 21888242871839275222246405745257275088548364400416034343698204186575808495616}\r\n' > in.json
// RUN: weftc witness %s --inputs in.json | tr -d ' \n"' | FileCheck %s
// RUN: echo '["21888242871839275222246405745257275088548364400416034343698204186575808495616", [[1, 2], [3, 4]]]' | \
// RUN:   weftc witness %s --inputs /dev/stdin | tr -d ' \n"' | FileCheck %s
// CHECK: {big:21888242871839275222246405745257275088548364400416034343698204186575808495616,grid:{{\[}}[1,2],[3,4]]}

// RUN: refuse() { echo "$1" > in.json; not weftc witness %s --inputs in.json 2>&1 || exit; }; { \
// RUN:   refuse '{"arg1": [[1, 2], [3, 4]]}'; \
// RUN:   refuse '{"bog": 1}'; \
// RUN:   refuse '{"big": 1, "b\u0069g": 2}'; \
// RUN:   refuse '[1, [[1, 2], [3]]]'; \
// RUN:   refuse '[1, [[1, 2], [3, 4.5]]]'; \
// RUN:   refuse '["1_000"]'; \
// RUN:   refuse '[-1]'; \
// RUN:   refuse '[21888242871839275222246405745257275088548364400416034343698204186575808495617]'; \
// RUN:   refuse '[1, 2, 3]'; \
// RUN:   refuse '{"big": 1,}'; \
// RUN:   refuse "$(head -c 200000 /dev/zero | tr '\0' '['; head -c 200000 /dev/zero | tr '\0' ']')"; \
// RUN: } | FileCheck %s --check-prefix=ERROR

!F = !felt.type<"bn254">
!Grid = !array.type<2,2 x !F>
!Main = !struct.type<@Main>

module attributes {llzk.lang, llzk.main = !Main} {
  struct.def @Main {
    struct.member @big : !F {llzk.pub}
    struct.member @grid : !Grid {llzk.pub}
    function.def @compute(
        // ERROR: inputs.mlir:[[#@LINE+1]]:9: error: the input `big` is missing
        %big: !F {function.arg_name = "big"},
        // ERROR: in.json:1:2: error: the circuit has no input `bog`
        // ERROR: help: the keys here are: `big`, `arg1`
        // ERROR: in.json:1:12: error: the input `big` is given twice
        // ERROR: in.json:1:14: error: `arg1[1]` must be an array of length 2, not an array of length 1
        // ERROR: inputs.mlir:[[#@LINE+1]]:9: note: `arg1` is declared here
        %grid: !Grid) -> !Main {
      %self = struct.new : !Main
      struct.writem %self[@big] = %big : !Main, !F
      struct.writem %self[@grid] = %grid : !Main, !Grid
      function.return %self : !Main
    }
    function.def @constrain(%self: !Main, %big: !F, %grid: !Grid) { function.return }
  }
}

// ERROR: in.json:1:18: error: `arg1[1][1]` must be an integer in decimal digits, not 4.5
// ERROR: error: `big` must be an integer in decimal digits, not "1_000"
// ERROR: error: `big` must be in its field, from 0 to [[LAST:[0-9]+95616]], not -1
// ERROR: help: modulo the prime, it is [[LAST]]
// ERROR: error: `big` must be in its field, from 0 to [[LAST]], not {{[0-9]+}}95617
// ERROR: in.json:1:8: error: there are 3 inputs, but the circuit takes 2
// ERROR: in.json:1:11: error: the inputs are not JSON
// ERROR: error: `big` must be an integer in decimal digits, not an array of length 1
