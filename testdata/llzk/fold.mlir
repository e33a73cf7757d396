// RUN: weftc opt %s --canonicalize | FileCheck %s

!F = !felt.type<"goldilocks">
!B = !felt.type<"babybear">
!N = !felt.type<"bn254">

// CHECK-LABEL: @comparisons
// CHECK: function.return %false, %true, %false, %false, %true, %true, %true :
function.def @comparisons() -> (i1, i1, i1, i1, i1, i1, i1) {
  %last = felt.const -1 : !N
  %one = felt.const 1 : !N
  %eq = bool.cmp eq(%last, %one) : !N
  %ne = bool.cmp ne(%last, %one) : !N
  %lt = bool.cmp lt(%last, %one) : !N
  %le = bool.cmp le(%last, %one) : !N
  %gt = bool.cmp gt(%last, %one) : !N
  %ge = bool.cmp ge(%one, %one) : !N
  %two = felt.const 2
  %three = felt.const 3
  %without_field = bool.cmp lt(%two, %three)
  function.return %eq, %ne, %lt, %le, %gt, %ge, %without_field : i1, i1, i1, i1, i1, i1, i1
}

// CHECK-LABEL: @logic
// CHECK: function.return %false, %true, %false, %true :
function.def @logic() -> (i1, i1, i1, i1) {
  %t = arith.constant true
  %f = arith.constant false
  %and = bool.and %t, %f
  %or = bool.or %f, %t : i1, i1
  %xor = bool.xor %t, %t
  %not = bool.not %f : i1
  function.return %and, %or, %xor, %not : i1, i1, i1, i1
}

// The last element of goldilocks is 2^64 - 2^32.
// CHECK-LABEL: @to_index
// CHECK: [[KEPT:%.*]] = cast.toindex %
// CHECK: function.return %c7, %c9223372036854775807, %c-4294967296, [[KEPT]] :
function.def @to_index() -> (index, index, index, index) attributes {function.allow_non_native_field_ops} {
  %seven = felt.const 7 : !F
  %last = felt.const -1 : !F
  %fits = cast.toindex %seven : !F
  %saturated = cast.toindex sat %last : !F
  %wrapped = cast.toindex wrap %last : !F
  %fails = cast.toindex %last : !F
  function.return %fits, %saturated, %wrapped, %fails : index, index, index, index
}

// CHECK-LABEL: @to_felt
// CHECK-DAG: [[ONE:%.*]] = felt.const 1 :
// CHECK-DAG: [[WRAPPED:%.*]] = felt.const 2013265919 :
// CHECK-DAG: [[SATURATED:%.*]] = felt.const 0 :
// CHECK-DAG: [[TRUNCATED:%.*]] = felt.const 134217725 :
// CHECK: [[KEPT:%.*]] = cast.tofelt assert %
// CHECK: function.return [[ONE]], [[WRAPPED]], [[SATURATED]], [[TRUNCATED]], [[KEPT]] :
function.def @to_felt() -> (!B, !B, !B, !B, !B) {
  %t = arith.constant true
  %n = arith.constant -2 : index
  %one = cast.tofelt %t : i1, !B
  %wrapped = cast.tofelt %n : index, !B
  %saturated = cast.tofelt sat %n : index, !B
  %truncated = cast.tofelt trunc %n : index, !B
  %fails = cast.tofelt assert %n : index, !B
  function.return %one, %wrapped, %saturated, %truncated, %fails : !B, !B, !B, !B, !B
}

// CHECK-LABEL: @maps
// CHECK: [[POISON:%.*]] = poly.applymap
// CHECK: function.return %c-4, %c-3, %c1, %c15, [[POISON]] :
function.def @maps() -> (index, index, index, index, index) {
  %d = arith.constant -7 : index
  %s = arith.constant 2 : index
  %floor = poly.applymap(%d)[%s] affine_map<(d)[s] -> (d floordiv s)>
  %ceiling = poly.applymap(%d)[%s] affine_map<(d)[s] -> (d ceildiv s)>
  %rest = poly.applymap(%d)[%s] affine_map<(d)[s] -> (d mod s)>
  %nested = poly.applymap(%d)[%s] affine_map<(d)[s] -> (3 - s - -(1 - d) * 2 - 2)>
  %poison = poly.applymap(%d)[%s] affine_map<(d)[s] -> (d floordiv (s - 2))>
  function.return %floor, %ceiling, %rest, %nested, %poison : index, index, index, index, index
}

// CHECK-LABEL: @declined
// CHECK: felt.div
// CHECK: felt.inv
// CHECK: felt.add
// CHECK: felt.mul
// CHECK: felt.sub
function.def @declined() -> (!F, !F, !felt.type, !F, !felt.type<"other">) attributes {function.allow_non_native_field_ops} {
  %one = felt.const 1 : !F
  %zero = felt.const 18446744069414584321 : !F
  %bare = felt.const 1
  %other = felt.const 1 <"other">
  %by_zero = felt.div %one, %zero : !F
  %of_zero = felt.inv %zero : !F
  %no_field = felt.add %bare, %bare
  %mixed = felt.mul %one, %bare : !F, !felt.type
  %unknown_field = felt.sub %other, %other : <"other">
  function.return %by_zero, %of_zero, %no_field, %mixed, %unknown_field : !F, !F, !felt.type, !F, !felt.type<"other">
}

// CHECK-LABEL: poly.template @T
// CHECK-NEXT: poly.param @N
// CHECK-NEXT: poly.expr @Square {
// CHECK-NEXT: [[NINE:%.*]] = felt.const 9 :
// CHECK-NEXT: poly.yield [[NINE]]
poly.template @T {
  poly.param @N
  poly.expr @Square {
    %three = felt.const 3 : !F
    %nine = felt.mul %three, %three : !F
    poly.yield %nine : !F
  }
}
