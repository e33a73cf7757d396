// REQUIRES: mlir-opt-22
// RUN: bash %S/Inputs/prints-as-mlir.sh %s

func.func @all(%x: f32, %v: vector<4xf64>, %a: i32) {
  %0 = math.absf %x : f32
  %1 = math.sqrt %x : f32
  %2 = math.ceil %x : f32
  %3 = math.floor %x : f32
  %4 = math.trunc %x : f32
  %5 = math.round %x : f32
  %6 = math.roundeven %x : f32
  %7 = math.rsqrt %x : f32
  %8 = math.cbrt %x : f32
  %9 = math.exp %x : f32
  %10 = math.exp2 %x : f32
  %11 = math.expm1 %x : f32
  %12 = math.log %x : f32
  %13 = math.log2 %x : f32
  %14 = math.log10 %x : f32
  %15 = math.log1p %x : f32
  %16 = math.sin %x : f32
  %17 = math.cos %x : f32
  %18 = math.tan %x : f32
  %19 = math.asin %x : f32
  %20 = math.acos %x : f32
  %21 = math.atan %x : f32
  %22 = math.sinh %x : f32
  %23 = math.cosh %x : f32
  %24 = math.tanh %x : f32
  %25 = math.asinh %x : f32
  %26 = math.acosh %x : f32
  %27 = math.atanh %x : f32
  %28 = math.erf %x : f32
  %29 = math.erfc %x : f32
  %30 = math.isfinite %x : f32
  %31 = math.isinf %x : f32
  %32 = math.isnormal %x : f32
  %33 = math.isnan %v {fastmath = #arith.fastmath<ninf>} : vector<4xf64>
  %34 = math.copysign %v, %v fastmath<afn> : vector<4xf64>
  %35 = math.atan2 %v, %v fastmath<afn> : vector<4xf64>
  %36 = math.powf %v, %v fastmath<afn> : vector<4xf64>
  %37 = math.absi %a : i32
  %38 = math.ctlz %a : i32
  %39 = math.cttz %a : i32
  %40 = math.ctpop %a : i32
  %41 = math.fma %x, %x, %x fastmath<nnan,contract> : f32
  %42 = math.clampf %x to [%x, %x] : f32
  %43 = math.ipowi %a, %a : i32
  %44 = math.fpowi %x, %a : f32, i32
  %s:2 = math.sincos %x : f32
  return
}
