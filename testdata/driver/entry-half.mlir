// f16 as an argument, as a result and in `.npy` files.
// RUN: weftc run %s --entry scale --arg %S/Inputs/halves.npy --arg 1.5 --save saved --check -q | grep -x 2.25
// RUN: cmp saved/arg0.npy %S/Inputs/halves-scaled.npy && grep -a "'<f2'" saved/result0.npy
func.func @scale(%m: memref<?xf16>, %factor: f16) -> f16 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %m, %c0 : memref<?xf16>
  scf.for %i = %c0 to %n step %c1 {
    %x = memref.load %m[%i] : memref<?xf16>
    %y = arith.mulf %x, %factor : f16
    memref.store %y, %m[%i] : memref<?xf16>
  }
  %square = arith.mulf %factor, %factor : f16
  return %square : f16
}
