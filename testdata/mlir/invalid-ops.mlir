// One failing example for each invariant of an op in arith, func, cf and scf.
// REQUIRES: mlir-opt-22
// RUN: weftc opt %s --split-input-file --verify-diagnostics
// RUN: bash %S/Inputs/mlir-refuses-each.sh %s

func.func @f(%i: i32) {
  // expected-error @below {{the result of `arith.extsi` must be wider than its operand, but it casts i32 to i32}}
  %0 = arith.extsi %i : i32 to i32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{the result of `arith.truncf` must be narrower than its operand, but it casts f32 to f64}}
  %0 = arith.truncf %x : f32 to f64
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{the result of `arith.bitcast` must be as wide as its operand, but it casts f32 to i64}}
  %0 = arith.bitcast %x : f32 to i64
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{`arith.index_cast` must cast between index and an integer, but it casts i32 to i64}}
  %0 = arith.index_cast %i : i32 to i64
  return
}

// -----

func.func @f() {
  // expected-error @below {{`arith.constant` needs `result` to be i64 to match `value`, but it is i32}}
  %0 = "arith.constant"() <{value = 1 : i64}> : () -> i32
  return
}

// -----

func.func @f() {
  // expected-error @below {{an integer `arith.constant` must be signless, but is si32}}
  %0 = arith.constant 1 : si32
  return
}

// -----

func.func @f() {
  // expected-error @below {{a constant scalable vector must be a splat}}
  %0 = arith.constant dense<[1, 2]> : vector<[2]xi32>
  return
}

// -----

func.func @f(%c: vector<2xi1>, %v: vector<3xi8>) {
  // expected-error @below {{the condition of `arith.select` must be i1 or have the shape of vector<3xi8>, but is vector<2xi1>}}
  %0 = arith.select %c, %v, %v : vector<2xi1>, vector<3xi8>
  return
}

// -----

// expected-error @below {{a function without a body cannot be public}}
func.func @public_declaration()

// -----

// expected-error @below {{`unprefixed` is on an argument or a result, so it needs a dialect prefix}}
func.func private @f(i32 {unprefixed})

// -----

func.func @f() -> i32 {
  // expected-error @below {{the operands of `func.return` must be (i32) to match the function's results, but are ()}}
  return
}

// -----

func.func @f() {
  // expected-error @below {{`func.call` refers to `@missing`, but no `func.func` has that name}}
  call @missing() : () -> ()
  return
}

// -----

// expected-note @below {{the callee is here}}
func.func @f(%i: i32) {
  // expected-error @below {{the arguments of `func.call` must be (i32) to match the callee, but are ()}}
  call @f() : () -> ()
  return
}

// -----

// expected-note @below {{the callee is here}}
func.func @f() {
  // expected-error @below {{the results of `func.call` must be () to match the callee, but are (i32)}}
  %0 = call @f() : () -> i32
  return
}

// -----

func.func @f() {
  // expected-error @below {{the results of `func.constant` must be (() -> ()) to match the function, but are ((i32) -> ())}}
  %0 = constant @f : (i32) -> ()
  return
}

// -----

func.func @f(%g: () -> ()) {
  // expected-error @below {{the arguments of `func.call_indirect` must be () to match the callee, but are (() -> ())}}
  "func.call_indirect"(%g, %g) : (() -> (), () -> ()) -> ()
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{`cf.cond_br` needs 2 branch weights, but has 1}}
  cf.cond_br %c weights([1]), ^next, ^next
^next:
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{the branch weights of `cf.cond_br` cannot both be 0}}
  cf.cond_br %c weights([0, 0]), ^next, ^next
^next:
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{`cf.switch` needs a value for each case, but has 0 for 1}}
  "cf.switch"(%c)[^next, ^next] <{case_operand_segments = array<i32: 0>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i1) -> ()
^next:
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{the case values of `cf.switch` must have the type of its flag, i1}}
  "cf.switch"(%c)[^next, ^next] <{case_values = dense<1> : vector<1xi8>, case_operand_segments = array<i32: 0>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i1) -> ()
^next:
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{`case_operand_segments` needs a size for each case, and 0 in all}}
  "cf.switch"(%c)[^next, ^next] <{case_values = dense<1> : vector<1xi1>, case_operand_segments = array<i32: 1>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i1) -> ()
^next:
  return
}

// -----

func.func @f(%i: i32, %x: f32, %n: index) {
  // expected-error @below {{the operands of `scf.yield` must be (i32) to match the results of `scf.for`, but are (f32)}}
  %0 = scf.for %k = %n to %n step %n iter_args(%a = %i) -> i32 { scf.yield %x : f32 }
  return
}

// -----

func.func @f(%i: i32, %n: index) {
  // expected-error @below {{`scf.for` needs a type for each value, but has 1 for 2}}
  %0 = scf.for %k = %n to %n step %n iter_args(%a = %i, %b = %i) -> i32 {}
  return
}

// -----

func.func @f(%i: i32, %n: index) {
  // expected-error @below {{the results of `scf.for` must be (i32) to match its initial values, but are ()}}
  "scf.for"(%n, %n, %n, %i) ({ ^body(%k: index, %a: i32): scf.yield %a : i32 }) : (index, index, index, i32) -> ()
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{the block arguments of `scf.for` must be (index) to match its counter and initial values, but are (i32)}}
  "scf.for"(%n, %n, %n) ({ ^body(%k: i32): scf.yield }) : (index, index, index) -> ()
  return
}

// -----

func.func @f(%i: i32, %n: index) {
  // expected-error @below {{`scf.for` needs `step` to be index to match `lower_bound`, but it is i32}}
  "scf.for"(%n, %n, %i) ({ ^body(%k: index): scf.yield }) : (index, index, i32) -> ()
  return
}

// -----

func.func @f(%i: i32, %c: i1) {
  // expected-error @below {{`scf.if` has results, so it needs an `else`}}
  %0 = scf.if %c -> i32 { scf.yield %i : i32 }
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{`scf.if` needs one block for `then`, and at most one for `else`}}
  "scf.if"(%c) ({}, {}) : (i1) -> ()
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{the block arguments of `scf.if` must be () to match what it passes, but are (i32)}}
  scf.if %c { ^entry(%a: i32): scf.yield }
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{a block of `scf.if` must end in `scf.yield`}}
  scf.if %c { ub.unreachable }
  return
}

// -----

func.func @f() {
  // expected-error @below {{a block of `scf.while` must end in `scf.condition`}}
  scf.while : () -> () { scf.yield } do { scf.yield }
  return
}

// -----

func.func @f(%i: i32, %c: i1) {
  // expected-error @below {{the values of `scf.condition` must be () to match the results of `scf.while`, but are (i32)}}
  scf.while : () -> () { scf.condition(%c) %i : i32 } do { scf.yield }
  return
}

// -----

func.func @f(%i: i32, %c: i1) {
  // expected-error @below {{the operands of `scf.yield` must be () to match the initial values of `scf.while`, but are (i32)}}
  scf.while : () -> () { scf.condition(%c) } do { scf.yield %i : i32 }
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @below {{the block arguments of `scf.while` must be () to match its results, but are (i32)}}
  scf.while : () -> () { scf.condition(%c) } do { ^body(%a: i32): scf.yield }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{`scf.index_switch` has the case 1 twice}}
  scf.index_switch %n case 1 { scf.yield } case 1 { scf.yield } default {}
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{`scf.index_switch` needs a value for each case, but has 1 for 0}}
  "scf.index_switch"(%n) <{cases = array<i64: 1>}> ({ scf.yield }) : (index) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{`scf.execute_region` needs at least one block}}
  scf.execute_region {}
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{the operands of `scf.yield` must be () to match the results of `scf.execute_region`, but are (i32)}}
  scf.execute_region { scf.yield %i : i32 }
  return
}

// -----

func.func @f() {
  // expected-error @below {{`staticLowerBound` of `scf.forall` must have the length 1, not 2}}
  scf.forall (%a, %b) in (4) {}
  return
}

// -----

func.func @f() {
  // expected-error @below {{`arith.constant` cannot combine the results of `scf.forall`}}
  scf.forall (%a) in (4) { scf.forall.in_parallel { %0 = arith.constant 1 } }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{`scf.parallel` needs at least one loop, and two bounds and a step for each}}
  scf.parallel (%a) = (%n, %n) to (%n) step (%n) {}
  return
}

// -----

func.func @f() {
  %zero = arith.constant 0 : index
  // expected-error @below {{the steps of `scf.parallel` must be positive}}
  scf.parallel (%a) = (%zero) to (%zero) step (%zero) {}
  return
}

// -----

func.func @f(%i: i32, %n: index) {
  // expected-error @below {{the operands of `scf.reduce` must be (i32) to match the results of `scf.parallel`, but are ()}}
  %0 = scf.parallel (%a) = (%n) to (%n) step (%n) init (%i) -> i32 {}
  return
}

// -----

func.func @f(%i: i32, %x: f32, %n: index) {
  // expected-error @below {{the operands of `scf.reduce.return` must be (i32) to match the reduced value, but are (f32)}}
  %0 = scf.parallel (%a) = (%n) to (%n) step (%n) init (%i) -> i32 { scf.reduce(%i : i32) { ^pair(%l: i32, %r: i32): scf.reduce.return %x : f32 } }
  return
}
