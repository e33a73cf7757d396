// RUN: weftc opt %s -p 'raise,ownership{kernel=mixed},special-math' | FileCheck %s --check-prefix=MIXED
// MIXED-LABEL: special-math:correctly-rounded
// MIXED: sfu.precise.exp %{{.*}} fastmath<afn> {weft.tier = "correctly-rounded"}
// MIXED-LABEL: special-math:1ulp
// MIXED: sfu.precise.exp %{{.*}} fastmath<afn> {weft.tier = "1ulp"}
// MIXED-LABEL: special-math:2ulp
// MIXED: sfu.fast.exp %{{.*}} fastmath<afn> {weft.tier = "2ulp"}
// MIXED-LABEL: special-math:4ulp
// MIXED: sfu.fast.exp %{{.*}} fastmath<afn> {weft.tier = "4ulp"}
// MIXED-NEXT: sfu.precise.log %{{[a-z0-9]*}} {weft.tier = "correctly-rounded"}

// The grant also bounds what had `afn`.
// RUN: weftc opt %s -p 'raise,ownership{kernel=mixed},special-math{max-ulp=1}' \
// RUN:   | FileCheck %s --check-prefix=BOUND --implicit-check-not=:2ulp --implicit-check-not=:4ulp
// BOUND: sfu.precise.log %{{.*}} fastmath<afn> {weft.tier = "1ulp"}
func.func @mixed(%x: f32) -> f32 {
  %0 = math.exp %x fastmath<afn> : f32
  %1 = math.log %0 : f32
  return %1 : f32
}

// A stated tier is kept, by every later rewrite too.
// RUN: weftc compile %s --kernel stated -o out 2>&1 | grep -F 'special-math:4ulp]'
// RUN: weftc opt out/selected.mlir --inline --canonicalize --cse --to-dataflow | FileCheck %s --check-prefix=STATED
// STATED: dataflow.graph
// STATED: sfu.fast.sin %{{.*}} {weft.tier = "4ulp"}
// STATED: sfu.precise.sin %{{.*}} {weft.tier = "1ulp"}
// RUN: not weftc compile %s --kernel stated --max-ulp 2 -o out 2>&1 | FileCheck %s --check-prefix=OVER
// RUN: not weftc opt out/selected.mlir --to-llvm 2>&1 | grep 'cannot lower `sfu.fast.sin` to LLVM'
func.func @stated(%x: f32) -> (f32, f32) {
  // OVER: tiers.mlir:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}} has the tier `4ulp`, which `--max-ulp 2` forbids
  %0 = math.sin %x fastmath<afn> {weft.tier = "4ulp"} : f32
  %1 = math.sin %x fastmath<afn> {weft.tier = "1ulp"} : f32
  return %0, %1 : f32, f32
}

// RUN: not weftc compile %s --kernel ungranted -o out 2>&1 | FileCheck %s --check-prefix=AFN
// RUN: weftc compile %s --kernel ungranted --max-ulp 2 -o out 2>&1 | grep -F 'special-math:2ulp]'
// RUN: not weftc opt %s -p 'raise,ownership{kernel=mixed},to-dataflow' 2>&1 | grep '`math.exp` has no accuracy tier'
func.func @ungranted(%x: f32) -> f32 {
  // AFN: tiers.mlir:[[@LINE+2]]:{{[0-9]+}}: error: {{.*}} has the tier `2ulp` without `afn`
  // AFN: help: {{.*}}`--max-ulp 2`
  %0 = math.cos %x {weft.tier = "2ulp"} : f32
  return %0 : f32
}
