// These are read, but LLVM IR has no way to say them.
// RUN: weftc opt %s --split-input-file --verify-diagnostics -o out.ll

// expected-error @+1 {{LLVM has no parameter attribute `noaliass`}}
llvm.func @f(!llvm.ptr {llvm.noaliass})
// -----

// expected-error @+1 {{LLVM has no parameter attribute `byval` = 8}}
llvm.func @f(!llvm.ptr {llvm.byval = 8})
// -----

// expected-error @+1 {{LLVM has no type i0}}
llvm.func @f() -> i0
// -----

// expected-error @+1 {{["nounwind", "x"] is no function attribute}}
llvm.func @f() attributes {passthrough = [["nounwind", "x"]]}
// -----

// expected-error @+1 {{"allocsize" is no function attribute}}
llvm.func @f() attributes {passthrough = ["allocsize"]}
// -----

// expected-error @+1 {{["memory", "junk"] is no function attribute}}
llvm.func @f() attributes {passthrough = [["memory", "junk"]]}
// -----

// expected-error @+1 {{["alignstack", "3"] is no function attribute}}
llvm.func @f() attributes {passthrough = [["alignstack", "3"]]}
// -----

// expected-error @+1 {{LLVM has no function attribute `frame_pointer` = 1}}
llvm.func @f() attributes {frame_pointer = 1}
// -----

// expected-error @+1 {{LLVM has no parameter attribute `captures` = "all"}}
llvm.func @f(!llvm.ptr {llvm.captures = "all"})
// -----

// expected-error @+1 {{LLVM has no parameter attribute `dereferenceable` = -3}}
llvm.func @f(!llvm.ptr {llvm.dereferenceable = -3})
// -----

// expected-error @+1 {{LLVM has no parameter attribute `range` = 1}}
llvm.func @f(i32 {llvm.range = 1})
// -----

// expected-error @+1 {{the address space 16777216 does not fit in 24 bits}}
llvm.mlir.global @g() {addr_space = 16777216 : i32} : i32
// -----

// expected-error @+1 {{the address space 16777216 does not fit in 24 bits}}
llvm.func @f(!llvm.ptr<16777216>)
// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{the alignment 3 is no power of 2}}
  %0 = llvm.load %p {alignment = 3 : i64} : !llvm.ptr -> i32
  llvm.return
}
// -----

llvm.func @f(%i: i32) {
  // expected-error @+1 {{this switch has two cases for 1}}
  llvm.switch %i : i32, ^end [1: ^end, 1: ^end]
^end:
  llvm.return
}
// -----

// expected-error @+1 {{"far" is no model of thread-local storage}}
llvm.mlir.global thread_local @g() {llvm.tls_model = "far"} : i32
// -----

// expected-error @+1 {{@table::@g names no `llvm.comdat_selector`}}
llvm.mlir.global @g() comdat(@table::@g) : i32
// -----

// expected-error @+1 {{`@unwinder` is not declared}}
llvm.func @f() attributes {personality = @unwinder} {
  llvm.return
}
// -----

// expected-error @+1 {{this definition cannot have `extern_weak` linkage}}
llvm.mlir.global extern_weak @g(1 : i32) : i32
// -----

// expected-error @+1 {{a symbol with `internal` linkage cannot be `hidden`}}
llvm.mlir.global internal hidden @g(1 : i32) : i32
// -----

// expected-error @+1 {{`x` is no data layout entry}}
module attributes {llvm.data_layout = "x"} {}
