// RUN: weftc opt %s --split-input-file --llzk-monomorphize-templates --verify-diagnostics

// expected-error@+1 {{the module has no `llzk.main`}}
module attributes {llzk.lang} {}

// -----

module attributes {llzk.lang, llzk.main = !struct.type<@Outers::@Outer<[#felt<const 1 : !felt.type<"bn254">>]>>} {
  poly.template @Gates {
    poly.param @N : !felt.type<"babybear">
    struct.def @Gate {
      function.def @compute() -> !struct.type<@Gates::@Gate<[@N]>> {
        %self = struct.new : <@Gates::@Gate<[@N]>>
        function.return %self : !struct.type<@Gates::@Gate<[@N]>>
      }
      function.def @constrain(%self: !struct.type<@Gates::@Gate<[@N]>>) { function.return }
    }
  }
  poly.template @Outers {
    poly.param @Any
    struct.def @Outer {
      // expected-error@+1 {{it belongs to another field}}
      struct.member @gate : !struct.type<@Gates::@Gate<[@Any]>>
      function.def @compute() -> !struct.type<@Outers::@Outer<[@Any]>> {
        %self = struct.new : <@Outers::@Outer<[@Any]>>
        function.return %self : !struct.type<@Outers::@Outer<[@Any]>>
      }
      function.def @constrain(%self: !struct.type<@Outers::@Outer<[@Any]>>) { function.return }
    }
  }
}

// -----

module attributes {llzk.lang, llzk.main = !struct.type<@Outers::@Outer<[#felt<const 9223372036854775808>]>>} {
  poly.template @Gates {
    poly.param @N : index
    struct.def @Gate {
      function.def @compute() -> !struct.type<@Gates::@Gate<[@N]>> {
        %self = struct.new : <@Gates::@Gate<[@N]>>
        function.return %self : !struct.type<@Gates::@Gate<[@N]>>
      }
      function.def @constrain(%self: !struct.type<@Gates::@Gate<[@N]>>) { function.return }
    }
  }
  poly.template @Outers {
    poly.param @Any
    struct.def @Outer {
      // expected-error@+1 {{it does not fit in 63 bits}}
      struct.member @gate : !struct.type<@Gates::@Gate<[@Any]>>
      function.def @compute() -> !struct.type<@Outers::@Outer<[@Any]>> {
        %self = struct.new : <@Outers::@Outer<[@Any]>>
        function.return %self : !struct.type<@Outers::@Outer<[@Any]>>
      }
      function.def @constrain(%self: !struct.type<@Outers::@Outer<[@Any]>>) { function.return }
    }
  }
}

// -----

module attributes {llzk.lang, llzk.main = !struct.type<@Top>} {
  poly.template @Calls {
    poly.param @Any
    function.def @pass() {
      // expected-error@+1 {{it is neither 0 nor 1}}
      function.call @Takes::@take<[@Any]>() : () -> ()
      function.return
    }
  }
  poly.template @Takes {
    poly.param @N : i1
    function.def @take() { function.return }
  }
  struct.def @Top {
    function.def @compute() -> !struct.type<@Top> {
      // expected-note@+1 {{in `@Calls::@pass<[}}
      function.call @Calls::@pass<[2]>() : () -> ()
      %self = struct.new : <@Top>
      function.return %self : !struct.type<@Top>
    }
    function.def @constrain(%self: !struct.type<@Top>) { function.return }
  }
}

// -----

module attributes {llzk.lang, llzk.main = !struct.type<@Top>} {
  poly.template @Calls {
    poly.param @Any
    function.def @pass() {
      // expected-error@+1 {{it is a type}}
      function.call @Takes::@take<[@Any]>() : () -> ()
      function.return
    }
  }
  poly.template @Takes {
    poly.param @N : index
    function.def @take() { function.return }
  }
  struct.def @Top {
    function.def @compute() -> !struct.type<@Top> {
      // expected-note@+1 {{in `@Calls::@pass<[}}
      function.call @Calls::@pass<[i1]>() : () -> ()
      %self = struct.new : <@Top>
      function.return %self : !struct.type<@Top>
    }
    function.def @constrain(%self: !struct.type<@Top>) { function.return }
  }
}

// -----

module attributes {llzk.lang, llzk.main = !struct.type<@Top>} {
  poly.template @Calls {
    poly.param @Any
    function.def @pass() {
      // expected-error@+1 {{it is no type}}
      function.call @Takes::@take<[@Any]>() : () -> ()
      function.return
    }
  }
  poly.template @Takes {
    poly.param @N : !poly.tvar<@N>
    function.def @take() { function.return }
  }
  struct.def @Top {
    function.def @compute() -> !struct.type<@Top> {
      // expected-note@+1 {{in `@Calls::@pass<[}}
      function.call @Calls::@pass<[3]>() : () -> ()
      %self = struct.new : <@Top>
      function.return %self : !struct.type<@Top>
    }
    function.def @constrain(%self: !struct.type<@Top>) { function.return }
  }
}

// -----

module attributes {llzk.lang, llzk.main = !struct.type<@Top>} {
  poly.template @Calls {
    poly.param @Any
    function.def @pass() {
      // expected-error@+1 {{it is negative, and there is no prime}}
      function.call @Takes::@take<[@Any]>() : () -> ()
      function.return
    }
  }
  poly.template @Takes {
    poly.param @N : !felt.type
    function.def @take() { function.return }
  }
  struct.def @Top {
    function.def @compute() -> !struct.type<@Top> {
      // expected-note@+1 {{in `@Calls::@pass<[}}
      function.call @Calls::@pass<[-3]>() : () -> ()
      %self = struct.new : <@Top>
      function.return %self : !struct.type<@Top>
    }
    function.def @constrain(%self: !struct.type<@Top>) { function.return }
  }
}

// -----

module attributes {llzk.lang, llzk.main = !struct.type<@Top>} {
  poly.template @Uses {
    poly.param @N
    function.def @use() {
      // expected-error@+1 {{as i1}}
      %bit = poly.read_const @N : i1
      function.return
    }
  }
  struct.def @Top {
    function.def @compute() -> !struct.type<@Top> {
      function.call @Uses::@use<[2]>() : () -> ()
      %self = struct.new : <@Top>
      function.return %self : !struct.type<@Top>
    }
    function.def @constrain(%self: !struct.type<@Top>) { function.return }
  }
}

// -----

module attributes {llzk.lang, llzk.main = !struct.type<@Top>} {
  poly.template @Uses {
    poly.param @N
    function.def @use() {
      // expected-error@+1 {{as index}}
      %size = poly.read_const @N : index
      function.return
    }
  }
  struct.def @Top {
    function.def @compute() -> !struct.type<@Top> {
      function.call @Uses::@use<[#felt<const 2>]>() : () -> ()
      %self = struct.new : <@Top>
      function.return %self : !struct.type<@Top>
    }
    function.def @constrain(%self: !struct.type<@Top>) { function.return }
  }
}

// -----

module attributes {llzk.lang, llzk.main = !struct.type<@Top>} {
  poly.template @Uses {
    poly.param @N
    function.def @use() {
      // expected-error@+1 {{dimension}}
      %row = array.new : <@N x i1>
      function.return
    }
  }
  struct.def @Top {
    function.def @compute() -> !struct.type<@Top> {
      function.call @Uses::@use<[-2]>() : () -> ()
      %self = struct.new : <@Top>
      function.return %self : !struct.type<@Top>
    }
    function.def @constrain(%self: !struct.type<@Top>) { function.return }
  }
}

// -----

module attributes {llzk.lang, llzk.main = !struct.type<@Top>} {
  poly.template @Uses {
    poly.param @N
    function.def @use() {
      // expected-error@+1 {{no type}}
      %any = llzk.nondet : !poly.tvar<@N>
      function.return
    }
  }
  struct.def @Top {
    function.def @compute() -> !struct.type<@Top> {
      function.call @Uses::@use<[2]>() : () -> ()
      %self = struct.new : <@Top>
      function.return %self : !struct.type<@Top>
    }
    function.def @constrain(%self: !struct.type<@Top>) { function.return }
  }
}

// -----

module attributes {llzk.lang, llzk.main = !struct.type<@Top>} {
  poly.template @Uses {
    poly.param @N
    function.def @use() {
      %size = poly.read_const @N : index
      function.return
    }
  }
  struct.def @Top {
    function.def @compute() -> !struct.type<@Top> {
      // expected-error@+1 {{cannot infer the parameter `@N` of `@Uses::@use`}}
      function.call @Uses::@use<[?]>() : () -> ()
      %self = struct.new : <@Top>
      function.return %self : !struct.type<@Top>
    }
    function.def @constrain(%self: !struct.type<@Top>) { function.return }
  }
}

// -----

module attributes {llzk.lang, llzk.main = !struct.type<@Top>} {
  poly.template @Uses {
    poly.param @N
    poly.expr @Ratio {
      %n = poly.read_const @N : index
      %ratio = arith.divsi %n, %n : index
      poly.yield %ratio : index
    }
    function.def @use() {
      %size = poly.read_const @Ratio : index
      function.return
    }
  }
  struct.def @Top {
    function.def @compute() -> !struct.type<@Top> {
      // expected-error@+1 {{the expression `@Ratio` has no known value in `@Uses::@use<[0]>`}}
      function.call @Uses::@use<[0]>() : () -> ()
      %self = struct.new : <@Top>
      function.return %self : !struct.type<@Top>
    }
    function.def @constrain(%self: !struct.type<@Top>) { function.return }
  }
}

// -----

module attributes {llzk.lang, llzk.main = !struct.type<@Top>} {
  poly.template @Uses {
    poly.param @N
    poly.expr @Ratio {
      %n = poly.read_const @N : index
      %ratio = arith.divsi %n, %n : index
      poly.yield %ratio : index
    }
    function.def @use() {
      %row = array.new : <@Ratio x i1>
      function.return
    }
  }
  struct.def @Top {
    function.def @compute() -> !struct.type<@Top> {
      // expected-error@+1 {{the expression `@Ratio` has no known value}}
      function.call @Uses::@use<[0]>() : () -> ()
      %self = struct.new : <@Top>
      function.return %self : !struct.type<@Top>
    }
    function.def @constrain(%self: !struct.type<@Top>) { function.return }
  }
}

// -----

module attributes {llzk.lang, llzk.main = !struct.type<@Top>} {
  function.def private @outside(!array.type<2 x !struct.type<@Top>>) attributes {extern}
  struct.def @Top {
    function.def @compute() -> !struct.type<@Top> {
      %tops = array.new : <2 x !struct.type<@Top>>
      // expected-error@+1 {{the external function `@outside` cannot take or give the specialized struct `@Top`}}
      function.call @outside(%tops) : (!array.type<2 x !struct.type<@Top>>) -> ()
      %self = struct.new : <@Top>
      function.return %self : !struct.type<@Top>
    }
    function.def @constrain(%self: !struct.type<@Top>) { function.return }
  }
}

// -----

module attributes {llzk.lang, llzk.main = !struct.type<@Top>} {
  module @Lib attributes {llzk.lang} {
    poly.template @Drops {
      poly.param @T : !poly.tvar<@T>
      function.def @drop(%x: !poly.tvar<@T>) { function.return }
    }
  }
  struct.def @Top {
    function.def @compute() -> !struct.type<@Top> {
      %top = llzk.nondet : !struct.type<@Top>
      // expected-error@+1 {{`@Top` cannot be named from the root module of `@Lib::@Drops::@drop`}}
      function.call @Lib::@Drops::@drop(%top) : (!struct.type<@Top>) -> ()
      %self = struct.new : <@Top>
      function.return %self : !struct.type<@Top>
    }
    function.def @constrain(%self: !struct.type<@Top>) { function.return }
  }
}

// -----

// The template is sound, and only this instance of it is not.
module attributes {llzk.lang, llzk.main = !struct.type<@Top>} {
  poly.template @Casts {
    poly.param @N : index
    function.def @narrow() {
      %row = array.new : <@N x i1>
      // expected-error@+1 {{!array.type<2 x i1>}}
      %two = poly.unifiable_cast %row : (!array.type<@N x i1>) -> !array.type<2 x i1>
      function.return
    }
  }
  struct.def @Top {
    function.def @compute() -> !struct.type<@Top> {
      function.call @Casts::@narrow<[2]>() : () -> ()
      // expected-note@+1 {{in `@Casts::@narrow<[3]>`}}
      function.call @Casts::@narrow<[3]>() : () -> ()
      %self = struct.new : <@Top>
      function.return %self : !struct.type<@Top>
    }
    function.def @constrain(%self: !struct.type<@Top>) { function.return }
  }
}
