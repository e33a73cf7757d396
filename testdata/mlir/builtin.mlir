// REQUIRES: mlir-opt-22
// RUN: bash %S/Inputs/prints-as-mlir.sh %s --allow-unregistered-dialect

!pair = tuple<i32, !demo.opaque<"a>b", {x->y}>>
#shift = affine_map<(i, j)[n] -> (i + n, j floordiv 4, i * 2 - 1)>

"demo.scalars"() : () -> (i0, i1, si8, ui64, i4096, index, none, bf16, f16, tf32, f32, f64, f80, f128)
"demo.small_floats"() : () -> (f8E5M2, f8E4M3, f8E3M4, f8E4M3FN, f8E5M2FNUZ, f8E4M3FNUZ, f8E4M3B11FNUZ, f8E8M0FNU, f6E2M3FN, f6E3M2FN, f4E2M1FN)
"demo.containers"() : () -> (complex<f32>, tuple<>, !pair, vector<f32>, vector<2 x [4] x index>, (i1) -> (() -> ()), !demo.bare)
"demo.tensors"() : () -> (tensor<f32>, tensor<0x?x4xcomplex<f64>>, tensor<*xi8>, tensor<4xvector<2xi8>, "encoding">)
"demo.memrefs"() : () -> (memref<*xf32, 2>, memref<4x?xf32, #shift, "space">, memref<2xi8, affine_map<(i) -> (i)>, 0>, memref<2x2xi8, strided<[?, -1], offset: 3>, 1 : i32>)
"demo.integers"() {a = -128 : i8, b = 255 : i8, c = 255 : ui8, d = -1 : si1, e = 0xFFFFFFFFFFFFFFFF, f = 1 : i1, g = 340282366920938463463374607431768211455 : ui128, h = -170141183460469231731687303715884105728 : i128, i = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF : i136} : () -> ()
"demo.floats"() {a = [0.1, -0.0, 1., 1.0e300, 4.9e-324, 123456789.0, 0.3333333333333333, 0x7FF0000000000000 : f64], b = [0.1 : f32, 16777217.0 : f32, 3.14159274 : f32, 1.0e-45 : f32, 1.0e40 : f32, 0xFFC00001 : f32, 1234.5678 : f32], c = [0.1 : f16, 65520.0 : f16, 6.0e-8 : f16, 0.1 : bf16, 0.1 : tf32], d = [1.5 : f80, 0.5 : f128, 0x7FFF8000000000000000 : f80], e = [0.3 : f8E5M2, 448.0 : f8E4M3FN, 500.0 : f8E4M3FN, -0.0 : f8E4M3FNUZ, 0.25 : f8E8M0FNU, 2.5 : f4E2M1FN, 100.0 : f6E3M2FN]} : () -> ()
"demo.strings"() {a = "tab\t quote\" slash\\ \00\ff é", b = "typed" : i32, "odd key" = @a::@"b c", flag, list = [unit, [], {}, i32]} : () -> ()
"demo.arrays"() {a = array<i1: true, false>, b = array<i8: -1, 255>, c = array<f32: 1.5, -0.1>, d = array<i64>, e = array<f64: 1.0e100>} : () -> ()
"demo.dense"() {a = dense<[[1, 2], [3, -4]]> : tensor<2x2xi5>, b = dense<[7, 7]> : vector<2xindex>, c = dense<> : tensor<0xf32>, d = dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>, e = dense<"0x0000803F00000040"> : tensor<2xf32>, f = dense<["a", "b"]> : tensor<2x!demo.string>, g = dense<[true, false]> : tensor<2xi1>, h = dense<[1, -1]> : tensor<2xi200>} : () -> ()
"demo.long"() {a = dense<[0, 7, 14, 21, 28, 35, 42, 49, 56, 63, 70, 77, 84, 91, 98, 105, 112, 119, 126, 133, 140, 147, 154, 161, 168, 175, 182, 189, 196, 203, 210, 217, 224, 231, 238, 245, 1, 8, 15, 22, 29, 36, 43, 50, 57, 64, 71, 78, 85, 92, 99, 106, 113, 120, 127, 134, 141, 148, 155, 162, 169, 176, 183, 190, 197, 204, 211, 218, 225, 232, 239, 246, 2, 9, 16, 23, 30, 37, 44, 51, 58, 65, 72, 79, 86, 93, 100, 107, 114, 121, 128, 135, 142, 149, 156, 163, 170, 177, 184, 191, 198]> : tensor<101xi16>, b = dense<[true, false, false, true, false, false, true, false, false, true, false, false, true, false, false, true, false, false, true, false, false, true, false, false, true, false, false, true, false, false, true, false, false, true, false, false, true, false, false, true, false, false, true, false, false, true, false, false, true, false, false, true, false, false, true, false, false, true, false, false, true, false, false, true, false, false, true, false, false, true, false, false, true, false, false, true, false, false, true, false, false, true, false, false, true, false, false, true, false, false, true, false, false, true, false, false, true, false, false, true, false]> : tensor<101xi1>} : () -> ()
"demo.sparse"() {a = sparse<[[0, 1], [1, 2]], [5, 6]> : tensor<3x4xi32>, b = sparse<> : tensor<3xf32>, c = sparse<[1, 2], 4.0> : tensor<3xf32>, d = dense_resource<blob> : tensor<1xi32>} : () -> ()
"demo.others"() {a = #demo.opaque<a,b  [c] -> "}">, b = #demo.bare, c = #demo<"no name">, d = affine_set<(i)[n] : (i - 1 >= 0, n == 0)>, e = loc("a.c":1:2), f = #demo.typed<1> : i32} : () -> ()
%0:2 = "demo.regions"(%1) <{property = 1}> ({
  "demo.branch"(%0#1)[^next, ^next] : (f32) -> ()
^next(%argument: i32):
  "demo.end"() : () -> ()
}, {}, {
^empty:
}) {attribute} : (i8) -> (i32, f32)
%1 = "demo.defined_later"() : () -> i8

{-#
  dialect_resources: {
    builtin: {
      blob: "0x0400000001000000"
    }
  }
#-}
