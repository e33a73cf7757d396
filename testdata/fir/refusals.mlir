// RUN: weftc opt %s --split-input-file --verify-diagnostics --convert-fir-to-complex

func.func @loop(%n: index) {
  // expected-error@+1 {{unknown op `fir.do_loop`}}
  fir.do_loop %i = %n to %n step %n {
  }
  return
}

// -----

// expected-error@+1 {{unknown type `!fir.array`}}
func.func private @array(!fir.ref<!fir.array<?xcomplex<f32>>>)

// -----

// expected-error@+1 {{`!fir.complex<10>` is not covered}}
func.func private @extended(!fir.complex<10>)

// -----

// expected-error@+1 {{a `volatile` `!fir.ref` is not covered}}
func.func private @volatile(!fir.ref<f32, volatile>)

// -----

func.func @several(%n: index) {
  // expected-error@+1 {{`fir.alloca` with a length or a shape is not covered}}
  %0 = fir.alloca f32, %n
  return
}

// -----

func.func @real_part(%z: !fir.complex<4>) -> f32 {
  // expected-error@+1 {{`fir.convert` from complex<f32> to f32 is not covered}}
  %0 = fir.convert %z : (!fir.complex<4>) -> f32
  return %0 : f32
}

// -----

func.func @third_part(%z: complex<f32>) -> f32 {
  // expected-error@+1 {{`[0 : index]` or `[1 : index]`}}
  %0 = fir.extract_value %z, [2 : index] : (complex<f32>) -> f32
  return %0 : f32
}

// -----

func.func @nobody() {
  // expected-error@+1 {{no `func.func` has that name}}
  fir.call @missing() : () -> ()
  return
}

// -----

// expected-error@+1 {{`func.func` with the type (tuple<!fir.complex<8>>) -> () is not covered}}
func.func private @nested(tuple<!fir.complex<8>>)

// -----

func.func @circular() {
  return
^unreached:
  // expected-error@+1 {{`fir.no_reassoc` of its own result is not covered}}
  %0 = fir.no_reassoc %0 : f32
  return
}
