// One failing example for each invariant of the complex dialect.
// REQUIRES: mlir-opt-22
// RUN: weftc opt %s --split-input-file --verify-diagnostics
// RUN: bash %S/Inputs/mlir-refuses-each.sh %s

func.func @f(%x: f32) {
  // expected-error @below {{to be a complex type of floats}}
  %0 = complex.exp %x : f32
  return
}

// -----

func.func @f(%z: complex<i32>) {
  // expected-error @below {{to be a complex type of floats}}
  %0 = complex.add %z, %z : complex<i32>
  return
}

// -----

func.func @f(%z: complex<f32>) {
  // expected-error @below {{f32}}
  %0 = "complex.abs"(%z) : (complex<f32>) -> f64
  return
}

// -----

func.func @f(%x: f32, %y: f64) {
  // expected-error @below {{f32}}
  %0 = "complex.create"(%x, %y) : (f32, f64) -> complex<f32>
  return
}

// -----

func.func @f(%z: complex<f32>, %w: complex<f64>) {
  // expected-error @below {{complex<f32>}}
  %0 = "complex.eq"(%z, %w) : (complex<f32>, complex<f64>) -> i1
  return
}

// -----

func.func @f(%z: complex<f32>, %x: f32) {
  // expected-error @below {{to be a signless integer}}
  %0 = complex.powi %z, %x : complex<f32>, f32
  return
}

// -----

func.func @f() {
  // expected-error @below {{must be two numbers of type f32}}
  %0 = complex.constant [1.0 : f32] : complex<f32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{must be two numbers of type f32}}
  %0 = complex.constant [1.0 : f32, 1.0] : complex<f32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{must be complex, but is f64}}
  %0 = complex.constant [1.0, 1.0] : f64
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{needs a complex type and an integer or float}}
  %0 = complex.bitcast %x : f32 to i32
  return
}

// -----

func.func @f(%z: complex<f32>) {
  // expected-error @below {{must keep the width}}
  %0 = complex.bitcast %z : complex<f32> to i32
  return
}

// -----

// expected-error @below {{must be floats, but are i32}}
func.func private @f() attributes {n = #complex.number<:i32 1, 2>}

// -----

// expected-error @below {{expected `,`}}
func.func private @f() attributes {n = #complex.number<:f32 1.0>}
