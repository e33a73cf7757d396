// Text that cannot be read.
// REQUIRES: mlir-opt-22
// RUN: weftc opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect
// RUN: bash %S/Inputs/mlir-refuses-each.sh %s --allow-unregistered-dialect

// expected-error @below {{expected an op, found `i32`}}
"demo.op"() : () -> i32 i32

// -----

// expected-error @below {{this string is not closed on its line}}
"demo.op"() {a = "open} : () -> ()

// -----

// expected-error @below {{unknown escape in a string}}
"demo.op"() {a = "\q"} : () -> ()

// -----

// expected-error @below {{the key `a` appears twice}}
"demo.op"() {a, a} : () -> ()

// -----

// expected-error @below {{an attribute's name cannot be empty}}
"demo.op"() {"" = 1} : () -> ()

// -----

// expected-error @below {{this number is out of range for i8}}
"demo.op"() {a = 256 : i8} : () -> ()

// -----

// expected-error @below {{this number is out of range for i8}}
"demo.op"() {a = -129 : i8} : () -> ()

// -----

// expected-error @below {{this number is out of range for si8}}
"demo.op"() {a = 128 : si8} : () -> ()

// -----

// expected-error @below {{this number is out of range for ui8}}
"demo.op"() {a = -1 : ui8} : () -> ()

// -----

// expected-error @below {{this number needs a decimal point to have the type f32}}
"demo.op"() {a = 1 : f32} : () -> ()

// -----

// expected-error @below {{this number is a float, so it cannot have the type i32}}
"demo.op"() {a = 1.0 : i32} : () -> ()

// -----

// expected-error @below {{this number has too many bits for f16}}
"demo.op"() {a = 0x10000 : f16} : () -> ()

// -----

// expected-error @below {{these elements do not have the shape of tensor<3xi32>}}
"demo.op"() {a = dense<[1, 2]> : tensor<3xi32>} : () -> ()

// -----

// expected-error @below {{these elements do not have the shape of tensor<2x1xi32>}}
"demo.op"() {a = dense<[[1], 2]> : tensor<2x1xi32>} : () -> ()

// -----

// expected-error @below {{elements need a type of static shape, not tensor<?xi32>}}
"demo.op"() {a = dense<1> : tensor<?xi32>} : () -> ()

// -----

// expected-error @below {{3 bytes of hex data do not fill tensor<2xi16>}}
"demo.op"() {a = dense<"0x010203"> : tensor<2xi16>} : () -> ()

// -----

// expected-error @below {{an index lies outside tensor<3xi32>}}
"demo.op"() {a = sparse<[[3]], [1]> : tensor<3xi32>} : () -> ()

// -----

// expected-error @below {{a dense array holds integers or floats of 1, 8, 16, 32 or 64 bits}}
"demo.op"() {a = array<i3: 1>} : () -> ()

// -----

// expected-error @below {{`distinct[0]` already holds another attribute}}
"demo.op"() {a = distinct[0]<1>, b = distinct[0]<2>} : () -> ()

// -----

// expected-error @below {{this operand of `*` uses a dimension, which is not affine}}
"demo.op"() {a = affine_map<(i, j) -> (i * j)>} : () -> ()

// -----

// expected-error @below {{expected a declared dimension or symbol, or a number, found `k`}}
"demo.op"() {a = affine_map<(i) -> (k)>} : () -> ()

// -----

// expected-error @below {{`i` is declared twice}}
"demo.op"() {a = affine_map<(i, i) -> (i)>} : () -> ()

// -----

// expected-error @below {{expected `)`, found `]`}}
"demo.op"() {a = #demo.body<(]>} : () -> ()

// -----

// expected-error @below {{`#arith.fastmath<quick>` is malformed}}
"demo.op"() {a = #arith.fastmath<quick>} : () -> ()

// -----

// expected-error @below {{the alias `#missing` is not defined}}
"demo.op"() {a = #missing} : () -> ()

// -----

// expected-error @below {{the alias `!missing` is not defined}}
"demo.op"() : () -> !missing

// -----

// expected-error @below {{the alias `#missing` is not defined}}
"demo.op"() : () -> () loc(#missing)

// -----

#a = 1
// expected-error @below {{the alias `#a` is defined twice}}
#a = 2

// -----

// expected-error @below {{a vector's dimensions must be positive}}
"demo.op"() : () -> vector<0xf32>

// -----

// expected-error @below {{a vector cannot hold tuple<>}}
"demo.op"() : () -> vector<2xtuple<>>

// -----

// expected-error @below {{a complex cannot hold index}}
"demo.op"() : () -> complex<index>

// -----

// expected-error @below {{a memref takes one layout, of its own rank}}
"demo.op"() : () -> memref<2xf32, strided<[1, 1]>>

// -----

// expected-error @below {{expected a function type with 0 inputs, found (i32) -> ()}}
"demo.op"() : (i32) -> ()

// -----

// expected-error @below {{the results of `demo.op` number 1, but their names 2}}
%a, %b = "demo.op"() : () -> i32

// -----

// expected-error @below {{the value `%a` is not defined}}
"demo.op"(%a) : (i32) -> ()

// -----

// expected-note @below {{it is first defined here}}
%a = "demo.op"() : () -> i32
// expected-error @below {{the value `%a` is defined twice}}
%a = "demo.op"() : () -> i32

// -----

%a = "demo.op"() : () -> i32
// expected-error @below {{the value `%a#1` is not defined}}
"demo.op"(%a#1) : (i32) -> ()

// -----

// expected-note @below {{it is defined here}}
%a = "demo.op"() : () -> i32
// expected-error @below {{`%a` is used as f32, but it has the type i32}}
"demo.op"(%a) : (f32) -> ()

// -----

// expected-note @below {{it is used here}}
"demo.op"(%a) : (f32) -> ()
// expected-error @below {{`%a` is defined as i32, but it was used as f32}}
%a = "demo.op"() : () -> i32

// -----

%outer = "demo.op"() : () -> i32
func.func @f() -> i32 {
  // expected-error @below {{the value `%outer` is defined outside this isolated region}}
  return %outer : i32
}

// -----

func.func @f() {
  // expected-error @below {{the block `^missing` is not defined in this region}}
  cf.br ^missing
  return
}

// -----

func.func @f() {
^a:
  return
// expected-error @below {{the block `^a` is defined twice}}
^a:
  return
}

// -----

func.func @f(%a: i32) {
// expected-error @below {{this entry block has its arguments already, so it takes no label}}
^entry:
  return
}

// -----

// expected-error @below {{a function's body cannot be empty}}
func.func @f() {}

// -----

// expected-error @below {{unknown op `arith.invented`}}
"arith.invented"() : () -> ()

// -----

// expected-error @below {{`demo.custom_form` is not registered, so only its generic form can be read}}
demo.custom_form

// -----

func.func @f(%i: i32) {
  // expected-error @below {{expected one of eq, ne, slt, sle, sgt, sge, ult, ule, ugt, uge, found `less`}}
  %0 = arith.cmpi less, %i, %i : i32
  return
}
