// REQUIRES: mlir-opt-22
// RUN: bash %S/Inputs/prints-as-mlir.sh %s

func.func private @numbers() attributes {
  typed = #complex.number<:f64 1.0, -0.1> : complex<f64>,
  untyped = [#complex.number<:f32 1.5, 3.0e10>, #complex.number<:f16 0.1, -0.0>]
}

func.func @all(%z: complex<f32>, %w: complex<f64>, %x: f32, %n: i32) {
  %0 = complex.neg %z : complex<f32>
  %1 = complex.conj %z : complex<f32>
  %2 = complex.sign %z : complex<f32>
  %3 = complex.sqrt %z : complex<f32>
  %4 = complex.rsqrt %z : complex<f32>
  %5 = complex.exp %z : complex<f32>
  %6 = complex.expm1 %z : complex<f32>
  %7 = complex.log %z : complex<f32>
  %8 = complex.log1p %z : complex<f32>
  %9 = complex.sin %z : complex<f32>
  %10 = complex.cos %z : complex<f32>
  %11 = complex.tan %z : complex<f32>
  %12 = complex.tanh %z : complex<f32>
  %13 = complex.re %z : complex<f32>
  %14 = complex.im %z : complex<f32>
  %15 = complex.abs %z : complex<f32>
  %16 = complex.angle %z : complex<f32>
  %17 = complex.add %w, %w : complex<f64>
  %18 = complex.sub %w, %w : complex<f64>
  %19 = complex.mul %w, %w : complex<f64>
  %20 = complex.div %w, %w : complex<f64>
  %21 = complex.pow %w, %w : complex<f64>
  %22 = complex.atan2 %w, %w : complex<f64>
  %23 = complex.eq %w, %w : complex<f64>
  %24 = complex.neq %w, %w : complex<f64>
  %25 = complex.create %x, %x : complex<f32>
  %26 = complex.constant [1.0 : f32, -0.0 : f32] : complex<f32>
  %27 = complex.constant [0.1, 0x7FF0000000000000 : f64] : complex<f64>
  %28 = complex.constant [1 : i32, 2 : i32] : complex<i32>
  %29 = complex.powi %z, %n : complex<f32>, i32
  %30 = complex.powi %z, %n fastmath<none> : complex<f32>, i32
  %31 = complex.powi %z, %n fastmath<afn> : complex<f32>, i32
  %32 = complex.bitcast %z : complex<f32> to i64
  %33 = complex.bitcast %x : f32 to complex<f16>
  %34 = complex.bitcast %z : complex<f32> to complex<f32>
  %35 = complex.mul %z, %z fastmath<nnan,contract> {note} : complex<f32>
  %36 = complex.exp %w fastmath<fast> : complex<f64>
  %37 = complex.abs %z fastmath<none> : complex<f32>
  return
}
