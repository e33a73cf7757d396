// One failing example for each invariant of a Spatial region.
// RUN: weftc opt %s --split-input-file --verify-diagnostics

func.func @f(%i: i32) {
  // expected-error @below {{the value `%i` is defined outside this isolated region}}
  structured.spatial_region "k" () : () -> () { %0 = arith.addi %i, %i : i32 }
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{the block arguments of `structured.spatial_region` must be (i32) to match its inputs, but are ()}}
  "structured.spatial_region"(%i) <{name = "k"}> ({ structured.spatial_yield }) : (i32) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{the operands of `structured.spatial_yield` must be (i32) to match the results of `structured.spatial_region`, but are ()}}
  %0 = structured.spatial_region "k" () : () -> i32 {}
  return
}

// -----

func.func @f() {
  // expected-error @below {{a block of `structured.spatial_region` must end in `structured.spatial_yield`}}
  structured.spatial_region "k" () : () -> () { ub.unreachable }
  return
}

// -----

func.func @f() {
  // expected-error @below {{`structured.spatial_yield` must be directly inside `structured.spatial_region`}}
  structured.spatial_yield
}
