// The maps in LLZK's types take the form that MLIR gives them.
// RUN: weftc opt %s | grep -o 'affine_map.*' > %t
// RUN: grep -o 'affine_map<(.*)>' %s | tail -n +2 | sed 's/.*/"test.op"() {map = &} : () -> ()/' \
// RUN:   | mlir-opt-22 --allow-unregistered-dialect | grep -o 'affine_map.*' | diff - %t

function.def @maps() {
  %0 = llzk.nondet : !array.type<affine_map<(i, j)[n] -> (2 * i + j)> x i1>
  %1 = llzk.nondet : !array.type<affine_map<(i, j)[n] -> (1 + i)> x i1>
  %2 = llzk.nondet : !array.type<affine_map<(i, j)[n] -> (n + i)> x i1>
  %3 = llzk.nondet : !array.type<affine_map<(i, j)[n] -> (i + 0)> x i1>
  %4 = llzk.nondet : !array.type<affine_map<(i, j)[n] -> (i + 1 + 2 + j)> x i1>
  %5 = llzk.nondet : !array.type<affine_map<(i, j)[n] -> (i - 4)> x i1>
  %6 = llzk.nondet : !array.type<affine_map<(i, j)[n] -> (3 - i)> x i1>
  %7 = llzk.nondet : !array.type<affine_map<(i, j)[n] -> (i - j * 2)> x i1>
  %8 = llzk.nondet : !array.type<affine_map<(i, j)[n] -> (i - (j + n))> x i1>
  %9 = llzk.nondet : !array.type<affine_map<(i, j)[n] -> (i + i + i)> x i1>
  %10 = llzk.nondet : !array.type<affine_map<(i, j)[n] -> (2 * i * 3 * n)> x i1>
  %11 = llzk.nondet : !array.type<affine_map<(i, j)[n] -> (-i)> x i1>
  %12 = llzk.nondet : !array.type<affine_map<(i, j)[n] -> (2 * (i + 1))> x i1>
  %13 = llzk.nondet : !array.type<affine_map<(i, j)[n] -> (i * 0 + 7 floordiv 2)> x i1>
  %14 = llzk.nondet : !array.type<affine_map<(i, j)[n] -> ((i * 6) floordiv 3)> x i1>
  %15 = llzk.nondet : !array.type<affine_map<(i, j)[n] -> ((i * 4 + j) floordiv 4)> x i1>
  %16 = llzk.nondet : !array.type<affine_map<(i, j)[n] -> ((i * 4 + j) mod 2)> x i1>
  %17 = llzk.nondet : !array.type<affine_map<(i, j)[n] -> ((i mod 8) mod 4)> x i1>
  %18 = llzk.nondet : !array.type<affine_map<(i, j)[n] -> ((i * 10) ceildiv 5 + 9)> x i1>
  %19 = llzk.nondet : !array.type<affine_map<(i, j)[n] -> ((i + 1) ceildiv 2)> x i1>
  %20 = llzk.nondet : !array.type<affine_map<(i, j)[n] -> (i floordiv n)> x i1>
  function.return
}
