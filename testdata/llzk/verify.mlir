// RUN: weftc opt %s --split-input-file --verify-diagnostics

function.def @f(%a: !array.type<2,2 x i1>, %i: index) {
  // expected-error@+1 {{cannot take 1 indices into 2 dimensions}}
  %v = array.read %a[%i] : <2,2 x i1>, i1
  function.return
}

// -----

function.def @f(%i: index) {
  // expected-error@+1 {{2 elements do not fill}}
  %a = array.new %i, %i : <3 x index>
  function.return
}

// -----

function.def @f(%p: !pod.type<[@lo: index]>) {
  // expected-error@+1 {{has no record `@hi`}}
  %v = pod.read %p[@hi] : <[@lo: index]>, index
  function.return
}

// -----

function.def @f(%a: !felt.type<"bn254">, %b: !felt.type<"babybear">) {
  // expected-error@+1 {{needs a value of type !felt.type<"bn254">}}
  %v = felt.add %a, %b : <"bn254">, <"babybear">
  function.return
}

// -----

function.def @f() -> i1 {
  // expected-error@+1 {{the function has 1 results, but this returns 0}}
  function.return
}

// -----

!a = !pod.type<[@a: i1, @b: i1, @c: i1, @d: i1, @e: i1, @f: i1, @g: i1, @h: i1]>
!b = !struct.type<@S<[!a, !a, !a, !a, !a, !a, !a, !a]>>
!c = !struct.type<@S<[!b, !b, !b, !b, !b, !b, !b, !b]>>
!d = !struct.type<@S<[!c, !c, !c, !c, !c, !c, !c, !c]>>
!e = !struct.type<@S<[!d, !d, !d, !d, !d, !d, !d, !d]>>
// expected-error@+1 {{more than 100000 parts}}
!f = !struct.type<@S<[!e, !e, !e, !e, !e, !e, !e, !e]>>

// -----

module attributes {llzk.lang} {
  // expected-error@+1 {{`@compute` needs the attribute `function.allow_witness`}}
  "function.def"() <{function_type = () -> !struct.type<@A>, sym_name = "compute", sym_visibility = "private"}> ({}) : () -> ()
}

// -----

// expected-error@+1 {{3 elements do not fill !array.type<2,2 x index>}}
global.def @g : !array.type<2,2 x index> = [[1, 2], [3]]

// -----

// expected-error@+1 {{must be a list}}
global.def @g : !array.type<1 x index> = 1

// -----

// expected-error@+1 {{2 : index is no value of type i1}}
global.def @g : !array.type<3 x i1> = [true, 1, 2]

// -----

// expected-error@+1 {{is no value of type !felt.type<"babybear">}}
global.def @g : !felt.type<"babybear"> = 5 : <"goldilocks">

// -----

// expected-error@+1 {{the name of a field must be UTF-8}}
global.def @g : !felt.type<"\CEn254"> = 5
