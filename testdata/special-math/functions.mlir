// Every function from MLIR. The expected values are C's, in double precision, rounded to f32.
// RUN: weftc run %s --entry unary --arg 0.75 --fabric large --check 2>&1 | FileCheck %s --check-prefixes=VALUES,EXACT
// RUN: weftc run %s --entry unary --arg 0.75 --on source -q | FileCheck %s --check-prefix=VALUES
// VALUES: 2.117{{$}}
// VALUES: 1.6817929{{$}}
// VALUES: 1.117{{$}}
// VALUES: -0.2876821{{$}}
// VALUES: -0.4150375{{$}}
// VALUES: 0.6816388{{$}}
// VALUES: 0.73168886{{$}}
// VALUES: 0.63514894{{$}}
// EXACT: special-math:correctly-rounded]
// EXACT: check passed: candidate, dataflow and fabric agree bit for bit on 1 call; so does source, but for
// EXACT: special math is within its tiers, op by op: 8 evaluations, worst error 0.{{[0-4]}}

// Eight ops take both kinds of unit, at the tightest tier that lets them.
// RUN: not weftc compile %s --kernel unary -o out 2>&1 | FileCheck %s --check-prefix=FULL
// FULL: needs 8 precise special-math units, `default` has 4
// FULL: try `--fabric large`
// RUN: for x in 0.75 -0.0 1e-40 -3e38 inf nan; do weftc run %s --entry unary --arg $x --max-ulp 4 --check 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SPILLED || exit 1; done
// SPILLED: special-math:2ulp]
// SPILLED: 8 evaluations
func.func @unary(%x: f32) -> (f32, f32, f32, f32, f32, f32, f32, f32) {
  %0 = math.exp %x : f32
  %1 = math.exp2 %x : f32
  %2 = math.expm1 %x : f32
  %3 = math.log %x : f32
  %4 = math.log2 %x : f32
  %5, %6 = math.sincos %x : f32
  %7 = math.tanh %x : f32
  return %0, %1, %2, %3, %4, %5, %6, %7 : f32, f32, f32, f32, f32, f32, f32, f32
}

// RUN: weftc run %s --entry binary --arg 3 --arg 2 --check 2>&1 | FileCheck %s --check-prefix=BINARY
// BINARY: 0.98279
// BINARY: {{^9|^8.99999}}
// BINARY: special-math:1ulp]
func.func @binary(%x: f32, %y: f32) -> (f32, f32) {
  %0 = math.atan2 %x, %y fastmath<afn> : f32
  %1 = math.powf %x, %y fastmath<fast> : f32
  return %0, %1 : f32, f32
}

// The source level runs what no unit serves.
// RUN: weftc run %s --entry wide --arg 1 --on source 2>&1 | FileCheck %s --check-prefix=WIDE
// WIDE: 2.718281828459045
// WIDE: no other level could run this: no unit serves `exp` (`math.exp` on f64)
func.func @wide(%x: f64) -> f64 {
  %0 = math.exp %x : f64
  return %0 : f64
}
