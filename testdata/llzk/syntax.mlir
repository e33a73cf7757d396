// RUN: weftc opt %s > once.llzk
// RUN: weftc opt once.llzk | diff - once.llzk
// RUN: weftc opt %s --mlir-print-op-generic | weftc opt - | diff - once.llzk
// RUN: FileCheck %s < once.llzk

!F = !felt.type<"goldilocks">
// CHECK: llzk.fields = [#felt.field<"tiny", 97>]
// CHECK-SAME: llzk.main = !struct.type<@Rows::@Row<[-8, #felt<const 9 : <"bn254">>]>>
module attributes {llzk.lang, llzk.fields = [#felt.field<"tiny", 97>], llzk.main = !struct.type<@Rows::@Row<[-8, #felt<const 9 : !felt.type<"bn254">>]>>} {
  // CHECK: include.from "lib.llzk" as @Lib
  include.from "lib.llzk" as @Lib
  // CHECK: global.def const @Cap : index = 16{{$}}
  global.def const @Cap : index = 16
  // CHECK: global.def @Table : !array.type<2 x !felt.type<"bn254">> = [1, 340282366920938463463374607431768211457]
  global.def @Table : !array.type<2 x !felt.type<"bn254">> = [1, 340282366920938463463374607431768211457]
  poly.template @Rows {
    poly.param @W : index
    poly.param @K
    struct.def @Row {
      // CHECK: struct.member @cells : !array.type<2,@W x i1> {llzk.pub}
      struct.member @cells : !array.type<2, @W x i1> {llzk.pub}
      // CHECK: @compute(){{.*}} attributes {function.allow_witness}
      function.def private @compute() -> !struct.type<@Rows::@Row<[@W, @K]>>
      // CHECK: @constrain({{.*}} attributes {function.allow_constraint}
      function.def @constrain(%me: !struct.type<@Rows::@Row<[@W, @K]>>) {
        %n = poly.read_const @W : index
        // CHECK: struct.readm %{{.*}}[@cells] {()[%{{.*}}]} : {{.*}} {tableOffset = #map
        %cells = struct.readm %me[@cells] {()[%n]} : <@Rows::@Row<[@W, @K]>>, !array.type<2,@W x i1> {tableOffset = affine_map<()[n] -> (-n)>}
        function.return
      }
    }
  }
  function.def @f(%i: index, %grid: !array.type<2,? x !F>) -> !F attributes {function.allow_constraint, function.allow_non_native_field_ops} {
    // CHECK: felt.const 340282366920938463463374607431768211457 : <"goldilocks">
    %c = felt.const 340282366920938463463374607431768211457 : !F
    // CHECK: felt.neg %{{.*}} : !felt.type<"goldilocks">
    %n = felt.neg %c : !F
    // CHECK: bool.cmp le(%
    %b = bool.cmp le(%c, %n) : !F
    // CHECK: bool.and %{{.*}} : i1, i1
    %both = bool.and %b, %b
    bool.assert %both, "ordered"
    // CHECK: cast.toindex wrap %
    %j = cast.toindex wrap %n : !F
    // CHECK: poly.applymap(%{{.*}})[%{{.*}}] #map
    %k = poly.applymap(%i)[%j] affine_map<(d)[s] -> (d + s)>
    %row = array.extract %grid[%k] : <2,? x !F>
    %size = array.len %row, %i : <? x !F>
    // CHECK: pod.new { @lo = %{{.*}} } : <[@lo: index, @ok: i1]>
    %p = pod.new { @lo = %i } : <[@lo: index, @ok: i1]>
    // CHECK: function.call @Lib::@g<[5, ?, #felt<const 18446744069414584320>, true]>(%{{.*}}) : (
    %r = function.call @Lib::@g<[5 : i128, ?, 18446744069414584320, 1 : i1]>(%c) : (!F) -> !F
    // CHECK: function.call @Lib::@h(%{{.*}}) {(%{{.*}}), ()[%{{.*}}]} : (
    %h = function.call @Lib::@h(%c) {(%i), ()[%k]} : (!F) -> !array.type<affine_map<(d) -> (d)>, affine_map<()[s] -> (s)> x i1>
    constrain.in %row, %r : <? x !F>, !F
    function.return %r : !F
  }
}
