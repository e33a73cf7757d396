! What flang prints reads back as it was, and runs as flang's own code does.
! RUN: flang-22 -fc1 -emit-fir -ffp-contract=off %s -o k.fir
! RUN: fir-opt-22 k.fir -o expected.fir
! RUN: weftc opt k.fir | fir-opt-22 | diff - expected.fir
! RUN: weftc opt k.fir --mlir-print-op-generic | fir-opt-22 | diff - expected.fir
! RUN: fir-opt-22 k.fir --mlir-print-op-generic -o generic.fir
! RUN: weftc opt generic.fir | fir-opt-22 | diff - expected.fir
!
! RUN: weftc opt k.fir -o weft.ll && clang-22 -w weft.ll %S/Inputs/scalars.c -lm -o weft
! RUN: flang-22 -c -ffp-contract=off %s -o flang.o && clang-22 -c %S/Inputs/scalars.c -o main.o
! RUN: flang-22 flang.o main.o -o flang
! RUN: diff <(./weft) <(./flang)
! RUN: ./flang | head -1 > first
! RUN: weftc run k.fir --entry Mixed --arg=-1.25+.5j --arg '(2,3)' --arg -3 --arg 0.75 --arg 5 \
! RUN:   --on source --shape split -q | tr -d '(,)' | xargs printf '%%.15g %%.15g\n' | diff - first
module formulas
contains
  function mixed(a, b, n, x, k) result(r)
    complex(8), intent(in) :: a
    complex, value :: b
    integer, intent(in) :: n
    real, intent(in) :: x
    integer(8), intent(in) :: k
    complex(8) :: r
    r = a / b + conjg(a) * (1.0, 2.0) - a**n + b**k + sinh(b) + abs(a) + cmplx(x, n) + aimag(b)
    r = -(r + a) + sqrt(r) + asin(b) + int(b)
    call twice(r)
  end function

  subroutine twice(z)
    complex(8), intent(inout) :: z
    z = z + z
  end subroutine

  complex function times(a, b) bind(c)
    complex, value :: a, b
    times = a * b
  end function
end module
