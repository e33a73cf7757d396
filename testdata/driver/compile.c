// RUN: weftc compile %s --kernel kernel -j 1 -o one --stats stats.json 2>&1 | FileCheck %s --check-prefix=SUMMARY
// SUMMARY: weftc: kernel: {{[0-9]+}} actors on `default` [ownership:function execution-shape:
// RUN: FileCheck %s --check-prefix=STATS --implicit-check-not=cycles --implicit-check-not=launches < stats.json
// STATS: "actors":

// The same input gives the same bytes.
// RUN: weftc compile %s --kernel kernel -j 4 -o deep/four -q && diff -r one deep/four
// RUN: test "$(ls -A one | xargs)" = 'config.bin dataflow.mlir manifest.json mapping.json report.html selected.mlir'
// RUN: weftc opt one/selected.mlir | grep -q structured.spatial_region
// RUN: weftc opt one/dataflow.mlir | grep -q dataflow.graph
// RUN: FileCheck %s --check-prefix=MANIFEST < one/manifest.json
// MANIFEST: "format": 1
// MANIFEST: "pipeline": "raise,ownership{kernel=kernel},execution-shape,search{budget=fast},narrowing,special-math"
// MANIFEST: "lineage": [
// MANIFEST: "parent": "{{[0-9a-f]+}}"
// MANIFEST: "decision": "ownership:function"
// MANIFEST: "decision": "execution-shape:{{fused|split}}"
// MANIFEST: "reason": "ranked out"
// MANIFEST: "image": "config.bin"

// A failure leaves earlier output as it was, and makes none.
// RUN: weftc compile %s --kernel kernel --fabric small --shape fused -o one; test $? = 1 && diff -r one deep/four
// RUN: not weftc compile %s --kernel kernel --fabric small --shape fused -o none && test ! -e none
// RUN: not weftc compile %s --kernel kernel -o stats.json 2>&1 | FileCheck %s --check-prefix=NOT-A-FOLDER
// NOT-A-FOLDER: error: cannot write `stats.json/

// LLVM IR and MLIR need no clang.
// RUN: clang-22 -O1 -Dstatic= -S -emit-llvm %s -o k.ll && weftc opt k.ll -o k.mlir
// RUN: for ir in k.ll k.mlir; do WEFT_CLANG=absent weftc compile $ir --kernel kernel -o ir -q || exit 1; done
// RUN: llvm-as-22 k.ll -o k.bc && weftc compile k.bc --kernel kernel -o bitcode -q

// Nothing calls it, so clang would leave it out.
static void kernel(int n, float a, const float *restrict x, float *restrict y) {
  for (int i = 0; i < n; i++) y[i] = a * x[i] + y[i];
}
