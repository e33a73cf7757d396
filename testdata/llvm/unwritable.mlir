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
