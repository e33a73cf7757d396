// RUN: weftc opt %s --split-input-file --verify-diagnostics

function.def @f() {
  // expected-error@+1 {{there is no function `@g`}}
  function.call @g() : () -> ()
  function.return
}

// -----

global.def const @g : index = 1
function.def @f() {
  // expected-error@+1 {{`@g` is a `global.def`, not a function}}
  function.call @g() : () -> ()
  function.return
}

// -----

function.def @f(%b: i1) {
  // expected-error@+1 {{`@f` has 1 arguments, but this call has 0}}
  function.call @f() : () -> ()
  function.return
}

// -----

function.def @f() {
  // expected-error@+1 {{`@f` has 0 results, but this call has 1}}
  %r = function.call @f() : () -> i1
  function.return
}

// -----

poly.template @T {
  poly.param @N : index
  function.def private @g(!array.type<@N x i1>)
}
function.def @f(%a: !array.type<2 x i1>) {
  // expected-error@+1 {{needs a value of type !array.type<3 x i1>}}
  function.call @T::@g<[3]>(%a) : (!array.type<2 x i1>) -> ()
  function.return
}

// -----

poly.template @T {
  poly.param @N : index
  function.def private @g(!array.type<@N x i1>)
}
function.def @f(%a: !array.type<2 x i1>) {
  // expected-error@+1 {{`@T::@g` takes 1 template arguments, but has 2}}
  function.call @T::@g<[2, 2]>(%a) : (!array.type<2 x i1>) -> ()
  function.return
}

// -----

function.def @f() {
  // expected-error@+1 {{there is no struct `@S`}}
  %s = llzk.nondet : !pod.type<[@all: !array.type<2 x !struct.type<@S>>]>
  function.return
}

// -----

struct.def @S {
  struct.member @m : index
  function.def private @product() -> !struct.type<@S>
}
function.def @f() {
  // expected-error@+1 {{`@S` takes 0 template arguments, but has 1}}
  %s = llzk.nondet : !struct.type<@S<[1]>>
  function.return
}

// -----

struct.def @S {
  struct.member @m : index
  function.def private @product() -> !struct.type<@S>
}
function.def @f(%s: !struct.type<@S>) {
  // expected-error@+1 {{`@S` has no member `@product`}}
  %v = struct.readm %s[@product] : <@S>, index
  function.return
}

// -----

struct.def @S {
  struct.member @m : index
  function.def private @product() -> !struct.type<@S>
}
function.def @f(%s: !struct.type<@S>) {
  // expected-error@+1 {{needs a value of type index}}
  %v = struct.readm %s[@m] : <@S>, i1
  function.return
}

// -----

function.def @f() {
  // expected-error@+1 {{there is no global `@g`}}
  %v = global.read @g : index
  function.return
}

// -----

global.def const @g : index = 1
function.def @f() {
  // expected-error@+1 {{needs a value of type index}}
  %v = global.read @g : i1
  function.return
}

// -----

global.def const @g : index = 1
function.def @f(%i: index) {
  // expected-error@+1 {{the global `@g` is constant}}
  global.write @g = %i : index
  function.return
}

// -----

poly.template @T {
  poly.param @N : index
  function.def private @g(!array.type<@N x i1>)
}
function.def @f() {
  // expected-error@+1 {{`@N` is no param or expr}}
  %n = poly.read_const @N : index
  function.return
}

// -----

// expected-error@+1 {{`@N` is no param or expr}}
function.def private @f(!array.type<@N x i1>)

// -----

// expected-error@+1 {{`@E` is no param or expr}}
function.def private @f(!poly.tvar<@E>)

// -----

// expected-error@+1 {{must have one result}}
function.def private @f(!array.type<affine_map<(i) -> (i, i)> x i1>)

// -----

function.def @f(%i: index) {
  // expected-error@+1 {{no affine map for operand group #0, which has 0 dimensions and 1 symbols}}
  %a = array.new{()[%i]} : <affine_map<(i) -> (i)> x i1>
  function.return
}

// -----

function.def @f(%a: !felt.type) {
  // expected-error@+1 {{`felt.inv` needs `function.allow_non_native_field_ops`}}
  %v = felt.inv %a
  function.return
}

// -----

function.def @f(%a: !felt.type) {
  // expected-error@+1 {{`cast.toindex` needs `function.allow_non_native_field_ops`}}
  %v = cast.toindex %a
  function.return
}

// -----

function.def @f(%a: !felt.type) {
  // expected-error@+1 {{`constrain.eq` needs `function.allow_constraint`}}
  constrain.eq %a, %a
  function.return
}

// -----

struct.def @S {
  struct.member @m : index
  function.def private @product() -> !struct.type<@S>
}
function.def @f() {
  // expected-error@+1 {{`struct.new` needs `function.allow_witness`}}
  %s = struct.new : <@S>
  function.return
}

// -----

// expected-error@+1 {{a struct needs `@compute` and `@constrain`, or `@product`}}
struct.def @S {
  function.def private @compute(i1) -> !struct.type<@S>
}

// -----

struct.def @S {
  // expected-error@+1 {{must return its own struct}}
  function.def private @product() -> index
}

// -----

struct.def @S {
  function.def private @compute(i1) -> !struct.type<@S>
  // expected-error@+1 {{must take its own struct first}}
  function.def private @constrain(i1)
}

// -----

struct.def @S {
  function.def private @compute(i1) -> !struct.type<@S>
  // expected-error@+1 {{must take the arguments of `@compute`}}
  function.def private @constrain(!struct.type<@S>, index)
}

// -----

struct.def @S {
  struct.member @m : i1
  // expected-error@+1 {{`@m` is defined twice}}
  struct.member @m : i1
}

// -----

// expected-error@+1 {{there is no struct `@Main`}}
module attributes {llzk.lang, llzk.main = !struct.type<@Main>} {
  global.def const @g : index = 1
}

// -----

// expected-error@+1 {{`llzk.main` must be a struct type}}
module attributes {llzk.lang, llzk.main = index} {
  global.def const @g : index = 1
}

// -----

// expected-error@+1 {{needs a prime, and 91 is none}}
module attributes {llzk.fields = #felt.field<"odd", 91>} {
  global.def const @g : index = 1
}

// -----

// expected-error@+1 {{"babybear" has the prime 2013265921}}
module attributes {llzk.fields = [#felt.field<"babybear", 97>]} {
  global.def const @g : index = 1
}

// -----

// Paths start at the nearest root, even if other definitions follow it.
module @Inner attributes {llzk.lang} {
  // expected-error@+1 {{there is no struct `@S`}}
  function.def private @f(!struct.type<@S>)
}
struct.def @S {
  struct.member @m : index
  function.def private @product() -> !struct.type<@S>
}
module @Empty {}

// -----

// All of this is valid.
module @Inner attributes {llzk.lang} {
  struct.def @S {
    struct.member @m : index
    function.def private @product() -> !struct.type<@S>
  }
}
global.def const @Size : index = 2
include.from "absent.llzk" as @Lib
poly.template @T {
  poly.param @N : index
  function.def private @g(!array.type<@N x i1>)
}
function.def @f(%a: !array.type<@Size x i1>, %far: !struct.type<@Lib::@S<[1]>>) {
  %s = function.call @Inner::@S::@product() : () -> !struct.type<@Inner::@S>
  %v = struct.readm %far[@any] : <@Lib::@S<[1]>>, i1
  function.call @T::@g(%a) : (!array.type<@Size x i1>) -> ()
  function.call @T::@g<[?]>(%a) : (!array.type<@Size x i1>) -> ()
  function.return
}
