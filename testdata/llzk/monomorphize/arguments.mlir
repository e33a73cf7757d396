// Arguments that mean the same share a clone, and `poly.read_const` becomes a constant.
// RUN: weftc opt %s --split-input-file --llzk-monomorphize-templates -o %t
// RUN: FileCheck %s < %t
// RUN: weftc opt %t --split-input-file --llzk-monomorphize-templates | diff %t -

!F = !felt.type<"mersenne31">
module attributes {llzk.lang, llzk.main = !struct.type<@Top>} {
  poly.template @Felts {
    poly.param @N : !F
    struct.def @Felt {
      function.def @compute() -> !struct.type<@Felts::@Felt<[@N]>> {
        %self = struct.new : <@Felts::@Felt<[@N]>>
        function.return %self : !struct.type<@Felts::@Felt<[@N]>>
      }
      function.def @constrain(%self: !struct.type<@Felts::@Felt<[@N]>>) { function.return }
    }
  }
  poly.template @Sizes {
    poly.param @N : index
    struct.def @Size {
      function.def @compute() -> !struct.type<@Sizes::@Size<[@N]>> {
        %self = struct.new : <@Sizes::@Size<[@N]>>
        function.return %self : !struct.type<@Sizes::@Size<[@N]>>
      }
      function.def @constrain(%self: !struct.type<@Sizes::@Size<[@N]>>) { function.return }
    }
  }
  poly.template @Flags {
    poly.param @N : i1
    struct.def @Flag {
      function.def @compute() -> !struct.type<@Flags::@Flag<[@N]>> {
        %self = struct.new : <@Flags::@Flag<[@N]>>
        function.return %self : !struct.type<@Flags::@Flag<[@N]>>
      }
      function.def @constrain(%self: !struct.type<@Flags::@Flag<[@N]>>) { function.return }
    }
  }
  poly.template @Anys {
    poly.param @N
    struct.def @Any {
      function.def @compute() -> !struct.type<@Anys::@Any<[@N]>> {
        %self = struct.new : <@Anys::@Any<[@N]>>
        function.return %self : !struct.type<@Anys::@Any<[@N]>>
      }
      function.def @constrain(%self: !struct.type<@Anys::@Any<[@N]>>) { function.return }
    }
  }
  struct.def @Top {
    struct.member @f0 : !struct.type<@Felts::@Felt<[-1]>>
    struct.member @f1 : !struct.type<@Felts::@Felt<[#felt<const 2147483646>]>>
    struct.member @f2 : !struct.type<@Felts::@Felt<[#felt<const 4294967293 : !F>]>>
    struct.member @s0 : !struct.type<@Sizes::@Size<[true]>>
    struct.member @s1 : !struct.type<@Sizes::@Size<[#felt<const 1>]>>
    struct.member @s2 : !struct.type<@Sizes::@Size<[1]>>
    struct.member @b0 : !struct.type<@Flags::@Flag<[0]>>
    struct.member @b1 : !struct.type<@Flags::@Flag<[false]>>
    struct.member @a0 : !struct.type<@Anys::@Any<[1]>>
    struct.member @a1 : !struct.type<@Anys::@Any<[true]>>
    function.def @compute() -> !struct.type<@Top> {
      %self = struct.new : <@Top>
      function.return %self : !struct.type<@Top>
    }
    function.def @constrain(%self: !struct.type<@Top>) { function.return }
  }
}

// CHECK-LABEL: struct.def @Top__spec_0
// CHECK-COUNT-3: @f{{.}} : !struct.type<@Felt__spec_1>
// CHECK-COUNT-3: @s{{.}} : !struct.type<@Size__spec_2>
// CHECK-COUNT-2: @b{{.}} : !struct.type<@Flag__spec_3>
// CHECK-NEXT:    @a0 : !struct.type<@Any__spec_4>
// CHECK-NEXT:    @a1 : !struct.type<@Any__spec_5>
// CHECK: poly.arguments = [#felt<const 2147483646 : <"mersenne31">>{{.*}}], poly.origin = @Felts::@Felt
// CHECK: poly.arguments = [1 : index], poly.origin = @Sizes::@Size
// CHECK: poly.arguments = [false], poly.origin = @Flags::@Flag
// CHECK: poly.arguments = [1 : index], poly.origin = @Anys::@Any
// CHECK: poly.arguments = [true], poly.origin = @Anys::@Any

// -----

!F = !felt.type<"mersenne31">
module attributes {llzk.lang, llzk.main = !struct.type<@Readers::@Reader<[1, -2, 3]>>} {
  poly.template @Readers {
    poly.param @One
    poly.param @Negative
    poly.param @Felt : !F
    poly.expr @Unread {
      %zero = arith.constant 0 : index
      %none = arith.divsi %zero, %zero : index
      poly.yield %none : index
    }
    struct.def @Reader {
      struct.member @row : !array.type<@Felt x i1>
      function.def @compute() -> !struct.type<@Readers::@Reader<[@One, @Negative, @Felt]>> {
        %index = poly.read_const @One : index
        %bit = poly.read_const @One : i1
        %negative = poly.read_const @Negative : !F
        %felt = poly.read_const @Felt : !F
        %self = struct.new : <@Readers::@Reader<[@One, @Negative, @Felt]>>
        function.return %self : !struct.type<@Readers::@Reader<[@One, @Negative, @Felt]>>
      }
      function.def @constrain(%self: !struct.type<@Readers::@Reader<[@One, @Negative, @Felt]>>) { function.return }
    }
  }
}

// CHECK-LABEL: struct.def @Reader__spec_0
// CHECK-NEXT:    @row : !array.type<3 x i1>
// CHECK:         arith.constant 1 : index
// CHECK-NEXT:    arith.constant true
// CHECK-NEXT:    felt.const 2147483645 : <"mersenne31">
// CHECK-NEXT:    felt.const 3 : <"mersenne31">
