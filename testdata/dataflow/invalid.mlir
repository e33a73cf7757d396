// RUN: weftc opt %s --split-input-file --verify-diagnostics

dataflow.graph @cycle_without_carry(%t: i1) {
  // expected-error @+1 {{is defined later, which only a back edge may be}}
  %a = arith.xori %a, %t : i1
  dataflow.return after %a
}

// -----

dataflow.graph @no_actor(%t: i1, %x: i128) {
  dataflow.return after %t
}
// expected-error @-3 {{argument 1 is i128}}

// -----

dataflow.graph @leftover(%t: i1, %x: f32) {
  // expected-error @+1 {{`math.erf` is no dataflow actor}}
  %y = math.erf %x : f32
  dataflow.return after %t
}

// -----

dataflow.graph @long_sync(%t: i1) {
  // expected-error @+1 {{waits for one or two tokens, not 3}}
  %s = dataflow.sync %t after(%t, %t, %t : i1, i1, i1) : i1
  dataflow.return after %s
}

// -----

dataflow.graph @wide_shift(%t: i1, %p: i64) {
  // expected-error @+1 {{an integer from 0 to 63}}
  %v, %done = dataflow.load %p[%p : i64] if %t {shift = 64} : i8
  dataflow.return after %done
}

// -----

dataflow.graph @wrong_result(%t: i1) -> i32 {
  // expected-error @+1 {{do not match the graph's function type}}
  dataflow.return %t : i1 after %t
}

// -----

func.func @outside(%t: i1) {
  // expected-error @+1 {{dataflow.graph}}
  %d = dataflow.await %t, %t
  return
}

// -----

func.func @not_a_graph() {
  // expected-error @+1 {{`@not_a_graph` is not a `dataflow.graph`}}
  dataflow.launch @not_a_graph() : () -> ()
  return
}

// -----

dataflow.graph @g(%t: i1) {
  dataflow.return after %t
}
func.func @wrong_argument(%x: i32) {
  // expected-error @+1 {{does not match the function type of `@g`}}
  dataflow.launch @g(%x) : (i32) -> ()
  return
}
