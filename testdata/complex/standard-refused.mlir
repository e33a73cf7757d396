// RUN: weftc opt %s --convert-complex-to-standard --verify-diagnostics

func.func @f(%z: complex<f128>) -> complex<f128> {
  %0 = complex.mul %z, %z : complex<f128>
  // expected-error @below {{`complex.div` cannot be expanded for complex<f128>}}
  %1 = complex.div %0, %z : complex<f128>
  return %1 : complex<f128>
}
