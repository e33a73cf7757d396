// Every op that has a C function gives the bits of C's library, and integer powers those of Flang's
// runtime. C calls the functions, so their ABI is tested too. `REAL` stands for each width.
// RUN: for width in f32:float:c f64:double:z; do IFS=: read real type letter <<< $width; \
// RUN:   sed s/REAL/$real/g %s > $real.mlir && \
// RUN:   weftc opt $real.mlir --convert-complex-to-libm -o $real.ll && \
// RUN:   clang-22 -w -c $real.ll -o weft.o && \
// RUN:   clang-22 -c -ffp-contract=off -DREAL=$type -DLETTER=$letter %S/Inputs/precise.c -o main.o && \
// RUN:   flang-22 weft.o main.o -o $real && ./$real || exit 1; \
// RUN: done | FileCheck %s

// CHECK-COUNT-2: {{^}}0 of {{[1-9][0-9]+}} results differ

!z = complex<REAL>

func.func @weft_conj(%a: !z) -> !z {
  %0 = complex.conj %a : !z
  return %0 : !z
}

func.func @weft_sqrt(%a: !z) -> !z {
  %0 = complex.sqrt %a : !z
  return %0 : !z
}

func.func @weft_exp(%a: !z) -> !z {
  %0 = complex.exp %a : !z
  return %0 : !z
}

func.func @weft_log(%a: !z) -> !z {
  %0 = complex.log %a : !z
  return %0 : !z
}

func.func @weft_sin(%a: !z) -> !z {
  %0 = complex.sin %a : !z
  return %0 : !z
}

func.func @weft_cos(%a: !z) -> !z {
  %0 = complex.cos %a : !z
  return %0 : !z
}

func.func @weft_tan(%a: !z) -> !z {
  %0 = complex.tan %a : !z
  return %0 : !z
}

func.func @weft_tanh(%a: !z) -> !z {
  %0 = complex.tanh %a : !z
  return %0 : !z
}

func.func @weft_neg(%a: !z) -> !z {
  %0 = complex.neg %a : !z
  return %0 : !z
}

func.func @weft_abs(%a: !z) -> REAL {
  %0 = complex.abs %a : !z
  return %0 : REAL
}

func.func @weft_angle(%a: !z) -> REAL {
  %0 = complex.angle %a : !z
  return %0 : REAL
}

func.func @weft_add(%a: !z, %b: !z) -> !z {
  %0 = complex.add %a, %b : !z
  return %0 : !z
}

func.func @weft_sub(%a: !z, %b: !z) -> !z {
  %0 = complex.sub %a, %b : !z
  return %0 : !z
}

func.func @weft_mul(%a: !z, %b: !z) -> !z {
  %0 = complex.mul %a, %b : !z
  return %0 : !z
}

func.func @weft_div(%a: !z, %b: !z) -> !z {
  %0 = complex.div %a, %b : !z
  return %0 : !z
}

func.func @weft_pow(%a: !z, %b: !z) -> !z {
  %0 = complex.pow %a, %b : !z
  return %0 : !z
}

func.func @weft_powi(%a: !z, %n: i32) -> !z {
  %0 = complex.powi %a, %n : !z, i32
  return %0 : !z
}

func.func @weft_powk(%a: !z, %n: i64) -> !z {
  %0 = complex.powi %a, %n : !z, i64
  return %0 : !z
}

// More numbers than there are registers, in from C and out to it, directly and through a pointer.
func.func private @weigh(REAL, !z, !z, !z, !z, REAL, !z, !z, !z, !z) -> !z

func.func @weft_crowded(%x: REAL, %a: !z, %b: !z, %c: !z, %d: !z, %y: REAL, %e: !z, %f: !z, %g: !z, %h: !z) -> !z {
  %0 = call @weigh(%x, %a, %b, %c, %d, %y, %e, %f, %g, %h) : (REAL, !z, !z, !z, !z, REAL, !z, !z, !z, !z) -> !z
  %p = constant @weigh : (REAL, !z, !z, !z, !z, REAL, !z, !z, !z, !z) -> !z
  %1 = call_indirect %p(%y, %h, %g, %f, %e, %x, %d, %c, %b, %0) : (REAL, !z, !z, !z, !z, REAL, !z, !z, !z, !z) -> !z
  return %1 : !z
}
