// RUN: weftc opt %s > once.llzk
// RUN: weftc opt once.llzk | diff - once.llzk
// RUN: weftc opt %s --mlir-print-op-generic | weftc opt - | diff - once.llzk
// RUN: FileCheck %s < once.llzk

!F = !felt.type<"goldilocks">
// CHECK: llzk.main = !struct.type<@Rows::@Row<[-8, #felt<const 9 : <"bn254">>]>>
module attributes {llzk.lang, llzk.main = !struct.type<@Rows::@Row<[-8, #felt<const 9 : !felt.type<"bn254">>]>>} {
  // CHECK: include.from "lib.llzk" as @Lib
  include.from "lib.llzk" as @Lib
  // CHECK: global.def const @Cap : index = 16{{$}}
  global.def const @Cap : index = 16
  poly.template @Rows {
    poly.param @W : index
    poly.param @K
    struct.def @Row {
      // CHECK: struct.member @cells : !array.type<2,@W x i1> {llzk.pub}
      struct.member @cells : !array.type<2, @W x i1> {llzk.pub}
    }
  }
  function.def @f(%i: index, %grid: !array.type<2,? x !F>) -> !F {
    // CHECK: felt.const 340282366920938463463374607431768211457 : <"goldilocks">
    %c = felt.const 340282366920938463463374607431768211457 : !F
    // CHECK: felt.neg %{{.*}} : !felt.type<"goldilocks">
    %n = felt.neg %c : !F
    // CHECK: bool.cmp le(%
    %b = bool.cmp le(%c, %n) : !F
    %both = bool.and %b, %b
    bool.assert %both, "ordered"
    // CHECK: cast.toindex wrap %
    %j = cast.toindex wrap %n : !F
    // CHECK: poly.applymap(%{{.*}})[%{{.*}}] #map
    %k = poly.applymap(%i)[%j] affine_map<(d)[s] -> (d + s)>
    %row = array.extract %grid[%k] : <2,? x !F>
    %size = array.len %row, %i : <? x !F>
    // CHECK: pod.new { @lo = %{{.*}} } : !pod.type<[@lo: index, @ok: i1]>
    %p = pod.new { @lo = %i } : <[@lo: index, @ok: i1]>
    // CHECK: function.call @Lib::@g<[5, ?]>(%{{.*}}) {(%{{.*}}), ()[%{{.*}}]} : (
    %r = function.call @Lib::@g<[5, ?]>(%c) {(%i), ()[%k]} : (!F) -> !F
    constrain.in %row, %r : !array.type<? x !F>, !F
    function.return %r : !F
  }
}
