// One failing example for each invariant of the verifier itself.
// REQUIRES: mlir-opt-22
// RUN: weftc opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect
// RUN: bash %S/Inputs/mlir-refuses-each.sh %s --allow-unregistered-dialect

func.func @f(%i: i32) {
  // expected-error @below {{`arith.addi` needs 2 operands, but has 1}}
  %0 = "arith.addi"(%i) : (i32) -> i32
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{`arith.addi` needs 1 result, but has 0}}
  "arith.addi"(%i, %i) : (i32, i32) -> ()
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{`arith.addi` needs its operand `lhs` to be a signless integer or index, or a vector or tensor of them, but it is f32}}
  %0 = "arith.addi"(%x, %x) : (f32, f32) -> f32
  return
}

// -----

func.func @f(%i: i32, %n: index) {
  // expected-error @below {{`arith.addi` needs one type for all operands and results, but has i32 and index}}
  %0 = "arith.addi"(%i, %n) : (i32, index) -> i32
  return
}

// -----

func.func @f(%i: i32, %n: index) {
  // expected-error @below {{`arith.cmpi` needs one type for all operands, but has i32 and index}}
  %0 = "arith.cmpi"(%i, %n) <{predicate = 0}> : (i32, index) -> i1
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{`arith.cmpi` needs the attribute `predicate`, an i64 from 0 to 9}}
  %0 = "arith.cmpi"(%i, %i) : (i32, i32) -> i1
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{`arith.cmpi` needs its attribute `predicate` to be an i64 from 0 to 9, but it is 10 : i64}}
  %0 = "arith.cmpi"(%i, %i) <{predicate = 10}> : (i32, i32) -> i1
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{`arith.cmpi` needs `result` to be i1 to match `lhs`, but it is vector<2xi1>}}
  %0 = "arith.cmpi"(%i, %i) <{predicate = 0}> : (i32, i32) -> vector<2xi1>
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{`arith.extui` needs one shape for all operands and results, but has i32 and vector<2xi64>}}
  %0 = arith.extui %i : i32 to vector<2xi64>
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{`arith.addi` needs 0 regions, but has 1}}
  %0 = "arith.addi"(%i, %i) ({}) : (i32, i32) -> i32
  return
}

// -----

func.func @f() {
  // expected-error @below {{`scf.while` needs exactly one block in region #0}}
  "scf.while"() ({}, {}) : () -> ()
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{`memref.alloc` needs `operandSegmentSizes`, an `array<i32>` of 2 sizes that add up to 1}}
  %0 = "memref.alloc"(%n) <{operandSegmentSizes = array<i32: 2, 0>}> : (index) -> memref<?xf32>
  return
}

// -----

func.func @f(%n: index, %m: memref<?xf32>) {
  // expected-error @below {{`memref.realloc` takes at most one operand `size`, but has 2}}
  %0 = "memref.realloc"(%m, %n, %n) : (memref<?xf32>, index, index) -> memref<?xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{`scf.yield` must be the last op in its block}}
  scf.yield
  return
}

// -----

func.func @f() {
  // expected-error @below {{`cf.br` needs 1 successor, but has 0}}
  "cf.br"() : () -> ()
}

// -----

func.func @f() {
  // expected-error @below {{`scf.yield` must be directly inside `scf.execute_region` or `scf.for` or `scf.if` or `scf.index_switch` or `scf.while`}}
  scf.yield
}

// -----

func.func @f() {
  // expected-error @below {{a block of `func.func` must end in a terminator, not in `arith.constant`}}
  %0 = arith.constant 1
}

// -----

// expected-error @below {{a block of `func.func` is empty, but needs a terminator}}
func.func @f() {
  return
^empty:
}

// -----

func.func @f() {
^entry:
  // expected-error @below {{`cf.br` branches to the entry block of its region}}
  cf.br ^entry
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{the values for successor #0 of `cf.br` must be (i32) to match the block's arguments, but are (f32)}}
  cf.br ^next(%x : f32)
^next(%i: i32):
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{operand #0 of `arith.addi` is not dominated by its definition}}
  // expected-note @below {{it is defined here}}
  %0 = arith.addi %0, %i : i32
  return
}

// -----

func.func @f() {
  // expected-error @below {{operand #0 of `scf.yield` is not dominated by its definition}}
  // expected-note @below {{it is defined here}}
  %0 = scf.execute_region -> i32 { scf.yield %0 : i32 }
  return
}

// -----

func.func @f(%c: i1) -> i32 {
  cf.cond_br %c, ^side, ^join
^side:
  // expected-note @below {{it is defined here}}
  %0 = arith.constant 1 : i32
  cf.br ^join
^join:
  // expected-error @below {{operand #0 of `func.return` is not dominated by its definition}}
  return %0 : i32
}

// -----

func.func @f() -> i32 {
  cf.br ^exit
^unreachable:
  // expected-note @below {{it is defined here}}
  %0 = arith.constant 1 : i32
  cf.br ^exit
^exit:
  // expected-error @below {{operand #0 of `func.return` is not dominated by its definition}}
  return %0 : i32
}

// -----

// expected-error @below {{operand #0 of `demo.use` is defined in a region that does not hold this use}}
"demo.use"(%inner) : (i32) -> ()
"demo.holder"() ({
  // expected-note @below {{it is defined here}}
  %inner = "demo.op"() : () -> i32
}) : () -> ()

// -----

// expected-note @below {{it is defined here}}
%outer = arith.constant 1 : i32
"builtin.module"() ({
  // expected-error @below {{operand #0 of `demo.use` is defined outside the isolated `builtin.module`}}
  "demo.use"(%outer) : (i32) -> ()
}) : () -> ()

// -----

// expected-note @below {{it is first defined here}}
func.func private @f()
// expected-error @below {{the symbol `@f` is defined twice}}
func.func private @f()

// -----

func.func @f() {
  // expected-error @below {{`func.func` defines a symbol, so it must be inside a symbol table, which `func.func` is not}}
  func.func private @inner()
  return
}

// -----

// expected-error @below {{`func.func` must be "public", "private" or "nested", not "secret"}}
"func.func"() <{sym_name = "f", function_type = () -> (), sym_visibility = "secret"}> ({}) : () -> ()

// -----

// expected-error @below {{the entry arguments of `func.func` must be (i32) to match its type, but are ()}}
"func.func"() <{sym_name = "f", function_type = (i32) -> ()}> ({
  return
}) : () -> ()

// -----

// expected-error @below {{`arg_attrs` of `func.func` must have 0 items}}
"func.func"() <{sym_name = "f", function_type = () -> (), arg_attrs = [{}], sym_visibility = "private"}> ({}) : () -> ()

// -----

// expected-error @below {{the module attribute `unprefixed` needs a dialect prefix}}
module attributes {unprefixed} {}

// -----

// expected-error @below {{the block of a module must have no arguments}}
module {
^entry(%a: i32):
}
