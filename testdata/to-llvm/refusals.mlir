// RUN: weftc opt %s --to-llvm --split-input-file --verify-diagnostics --allow-unregistered-dialect

// expected-error @+1 {{cannot lower `func.func` to LLVM: the type memref<4xf32, strided<[2]>> is not covered}}
func.func private @strided(memref<4xf32, strided<[2]>>)

// -----

func.func @power(%a: i32) -> i32 {
  // expected-error @+1 {{cannot lower `math.ipowi` to LLVM}}
  %r = math.ipowi %a, %a : i32
  return %r : i32
}

// -----

func.func @unknown() {
  // expected-error @+1 {{cannot lower `other.op` to LLVM}}
  "other.op"() : () -> ()
  return
}

// -----

// The parts differ, so each of these numbers would have to be spelled out.
// expected-error @+1 {{cannot lower `memref.global` to LLVM}}
memref.global @vast : memref<100000000000xcomplex<f32>> = dense<(0.0, 1.0)>
