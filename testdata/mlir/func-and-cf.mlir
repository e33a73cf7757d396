// REQUIRES: mlir-opt-22
// RUN: bash %S/Inputs/prints-as-mlir.sh %s

module @outer attributes {demo.note = 1} {
  func.func private @declared(i32 {demo.a}, f32) -> (i32 {demo.b = 2})
  func.func nested @"odd name"() -> (() -> ())
  module {}

  func.func @calls(%a: i32, %x: f32 {demo.a}) -> (i32, i32) attributes {no_inline} {
    %0 = call @declared(%a, %x) {no_inline} : (i32, f32) -> i32
    %f = constant @declared : (i32, f32) -> i32
    %1 = call_indirect %f(%0, %x) : (i32, f32) -> i32
    %2 = builtin.unrealized_conversion_cast %0, %x : i32, f32 to i64
    func.return %0, %1 : i32, i32
  }

  func.func @branches(%a: i32, %c: i1) -> i32 {
    cf.assert %c, "must \"hold\""
    cf.br ^defines
  ^uses:
    cf.cond_br %c weights([3, 1]), ^exit(%later : i32), ^only_default {note}
  ^defines:
    %later = ub.poison : i32
    cf.switch %a : i32, [default: ^exit(%a : i32), -1: ^exit(%later : i32), 4: ^uses]
  ^only_default:
    cf.switch %a : i32, [default: ^stop]
  ^stop:
    ub.unreachable
  ^unreachable:
    %own = arith.addi %own, %a : i32
    cf.br ^exit(%own : i32)
  ^exit(%result: i32):
    return %result : i32
  }
}
