// REQUIRES: mlir-opt-22
// RUN: bash %S/Inputs/means-the-same.sh %s --allow-unregistered-dialect

#early = loc("early.c":1:2)
#id = distinct[7]<"scope">

func.func @f(%a: i32 loc("a.c":3:4), %b: i32 loc(#late)) {
  "demo.unknown"() : () -> () loc(unknown)
  "demo.line"() : () -> () loc("a.c":3)
  "demo.range"() : () -> () loc("a.c":3:4 to 5:6)
  "demo.columns"() : () -> () loc("a.c":3:4 to :9)
  "demo.name"() : () -> () loc("name")
  "demo.named"() : () -> () loc("name"(#early))
  "demo.call"() : () -> () loc(callsite(#early at callsite("b.c":1:1 at "c.c":2:2)))
  "demo.fused"() {same = #id, other = distinct[2]<>} : () -> () loc(fused<#id>[#early, "b.c":1:1])
  cf.br ^next(%a : i32) loc(#late)
^next(%c: i32 loc(fused[#early, "d.c":1:1])):
  %its_place_in_this_file = arith.addi %c, %c : i32
  return
} loc(#early)

#late = loc("late.c":5:6)
