// Selections and loops hand on aliases, while reads and stores copy.
// RUN: echo '{"pick": 1, "at": 1}' > first.json; echo '{"pick": 0, "at": 0}' > second.json
// RUN: weftc witness %s --inputs first.json --on fabric --search off --check | tr -d ' \n"' | FileCheck %s --check-prefix=FIRST
// RUN: weftc witness %s --inputs second.json --on dataflow --check | tr -d ' \n"' | FileCheck %s --check-prefix=SECOND
// FIRST: {a:[1,9],b:[3,4],fibonacci:[8,13],kept:[1,2],rows:{{\[\[}}1,2],[0,9]],swapped:[4,3]}
// SECOND: {a:[1,2],b:[9,4],fibonacci:[8,13],kept:[1,2],rows:{{\[\[}}9,2],[0,0]],swapped:[4,3]}

!F = !felt.type<"koalabear">
!Pair = !array.type<2 x !F>
!Rows = !array.type<2,2 x !F>
!Main = !struct.type<@Main>
module attributes {llzk.lang, llzk.main = !Main} {
  struct.def @Main {
    struct.member @a : !Pair {llzk.pub}
    struct.member @b : !Pair {llzk.pub}
    struct.member @kept : !Pair {llzk.pub}
    struct.member @rows : !Rows {llzk.pub}
    struct.member @fibonacci : !Pair {llzk.pub}
    struct.member @swapped : !Pair {llzk.pub}
    function.def @compute(%pick: i1 {function.arg_name = "pick"}, %at: index {function.arg_name = "at"}) -> !Main {
      %self = struct.new : !Main
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c5 = arith.constant 5 : index
      %f1 = felt.const 1 : !F
      %f2 = felt.const 2 : !F
      %f3 = felt.const 3 : !F
      %f4 = felt.const 4 : !F
      %f9 = felt.const 9 : !F
      %a = array.new %f1, %f2 : !Pair
      %b = array.new %f3, %f4 : !Pair
      %rows = array.new : !Rows
      array.insert %rows[%c0] = %a : !Rows, !Pair
      struct.writem %self[@kept] = %a : !Main, !Pair

      // A write through a selection reaches the original.
      %either = scf.if %pick -> !Pair { scf.yield %a : !Pair } else { scf.yield %b : !Pair }
      %same = arith.select %pick, %either, %b : !Pair
      array.write %same[%at] = %f9 : !Pair, !F
      struct.writem %self[@a] = %a : !Main, !Pair
      struct.writem %self[@b] = %b : !Main, !Pair

      // A row is changed and put back.
      %row = array.extract %rows[%at] : !Rows
      array.write %row[%at] = %f9 : !Pair, !F
      array.insert %rows[%at] = %row : !Rows, !Pair
      struct.writem %self[@rows] = %rows : !Main, !Rows

      // Each iteration makes a new array, and still needs the two before it.
      %ones = array.new %f1, %f1 : !Pair
      %seed = array.new %f1, %f2 : !Pair
      %last:2 = scf.for %i = %c0 to %c5 step %c1 iter_args(%old = %ones, %new = %seed) -> (!Pair, !Pair) {
        %next = array.new : !Pair
        %c2 = arith.constant 2 : index
        scf.for %j = %c0 to %c2 step %c1 {
          %x = array.read %old[%j] : !Pair, !F
          %y = array.read %new[%j] : !Pair, !F
          %sum = felt.add %x, %y : !F
          array.write %next[%j] = %sum : !Pair, !F
        }
        scf.yield %new, %next : !Pair, !Pair
      }
      struct.writem %self[@fibonacci] = %last#0 : !Main, !Pair

      // The loop writes two arrays in turn, and the first is then read by its own name.
      %left = array.new %f1, %f3 : !Pair
      %right = array.new %f1, %f4 : !Pair
      %ends:2 = scf.for %i = %c0 to %c5 step %c1 iter_args(%p = %left, %q = %right) -> (!Pair, !Pair) {
        %x = array.read %p[%c0] : !Pair, !F
        %more = felt.add %x, %f1 : !F
        array.write %p[%c0] = %more : !Pair, !F
        scf.yield %q, %p : !Pair, !Pair
      }
      struct.writem %self[@swapped] = %left : !Main, !Pair
      function.return %self : !Main
    }
    function.def @constrain(%self: !Main, %pick: i1, %at: index) { function.return }
  }
}
