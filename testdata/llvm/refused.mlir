// Each part is refused, and MLIR refuses each too.
// RUN: weftc opt %s --split-input-file --verify-diagnostics
// RUN: not mlir-opt-22 %s --split-input-file 2> errors > /dev/null
// RUN: test $(grep ' error: ' errors | grep -vc 'was not produced') -eq 25

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{must be wider than i32}}
  %0 = llvm.sext %i : i32 to i8
  llvm.return
}
// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{can only cast pointers from and to pointers}}
  %0 = llvm.bitcast %p : !llvm.ptr to i64
  llvm.return
}
// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{index 1 selects no member}}
  %0 = llvm.getelementptr %p[0, 2] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8, i8)>
  llvm.return
}
// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{index 1 selects no member}}
  %0 = llvm.getelementptr %p[0, %i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8, i8)>
  llvm.return
}
// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{cannot have the ordering `release`}}
  %0 = llvm.load %p atomic release {alignment = 4 : i64} : !llvm.ptr -> i32
  llvm.return
}
// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{needs an alignment to be atomic}}
  llvm.store %i, %p atomic seq_cst : i32, !llvm.ptr
  llvm.return
}
// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{`fadd` does not apply to i32}}
  %0 = llvm.atomicrmw fadd %p, %i monotonic : !llvm.ptr, i32
  llvm.return
}
// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{cannot have the ordering `monotonic`}}
  llvm.fence monotonic
  llvm.return
}
// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{is no constant of type f64}}
  %0 = llvm.mlir.constant(1.0 : f32) : f64
  llvm.return
}
// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{names @nothing}}
  %0 = llvm.mlir.addressof @nothing : !llvm.ptr
  llvm.return
}
// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{passes 1 arguments to a function that takes 2}}
  llvm.call @f(%i) : (i32) -> ()
  llvm.return
}
// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{passes !llvm.ptr as argument 0}}
  llvm.call @f(%p, %p) : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}
// -----

llvm.func @v(...)
llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{must state the type of its variadic callee}}
  llvm.call @v(%i) : (i32) -> ()
  llvm.return
}
// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{with a personality}}
  %0 = llvm.landingpad cleanup : i32
  llvm.return
}
// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{must start with}}
  llvm.call_intrinsic "trap"() : () -> ()
  llvm.return
}
// -----

llvm.func @f(%i: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{expected}}
  %0 = llvm.icmp "olt" %i, %i : i32
  llvm.return
}
// -----

// expected-error @+1 {{without a body must have}}
llvm.func internal @f()
// -----

// expected-error @+1 {{only LLVM types}}
llvm.func @f(index)
// -----

// expected-error @+1 {{has `llvm.noalias` on a parameter of type i32}}
llvm.func @f(i32 {llvm.noalias})
// -----

// expected-error @+1 {{is no constant of type}}
llvm.mlir.global @g("abc") : !llvm.array<2 x i8>
// -----

// expected-error @+1 {{cannot hold !llvm.void}}
llvm.mlir.global @g() : !llvm.array<2 x void>
// -----

// expected-error @+1 {{as many priorities}}
llvm.mlir.global_ctors ctors = [], priorities = [1 : i32], data = []
// -----

// expected-error @+1 {{`addr_space` to be a non-negative i32 integer}}
llvm.mlir.global @g() {addr_space = -1 : i32} : i32
// -----

llvm.func @f() {
  // expected-error @+1 {{to be !llvm.token, but it is i32}}
  %0 = llvm.mlir.none : i32
  llvm.return
}
// -----

llvm.func @f(%c: i1) {
  // expected-error @+1 {{needs one branch weight for each destination}}
  llvm.cond_br %c weights([1]), ^end, ^end
^end:
  llvm.return
}
