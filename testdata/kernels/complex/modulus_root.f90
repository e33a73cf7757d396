! Complex moduli and square roots; stresses all quadrants and operands near 1e30 and 1e-30.
! FLAGS: --complex improved
subroutine kernel(n, z, modulus, root)
  implicit none
  integer, intent(in) :: n
  complex, intent(in) :: z(n)
  real, intent(out) :: modulus(n)
  complex, intent(out) :: root(n)
  integer :: i
  do i = 1, n
    modulus(i) = abs(z(i))
    root(i) = sqrt(z(i))
  end do
end subroutine

program main
  implicit none
  integer, volatile :: sizes(4) = [0, 1, 600, 597]
  real, parameter :: scales(0:2) = [1.0, 1e30, 1e-30]
  complex :: z(600), root(600)
  real :: modulus(600)
  integer :: i, t, n, bad
  integer(8) :: seed = 268
  do t = 1, 4
    n = sizes(t)
    do i = 1, n
      z(i) = next_complex(scales(mod(i, 3)))
      if (mod(i, 7) == 0) z(i)%im = z(i)%im / 4096.0
      if (mod(i, 100) == 0) z(i) = (0.0, 0.0)
    end do
    !dir$ noinline
    call kernel(n, z, modulus, root)
    bad = 0
    do i = 1, n
      if (off(cmplx(modulus(i)), cmplx(abs(cmplx(z(i), kind=8)), kind=8))) bad = bad + 1
      if (off(root(i), sqrt(cmplx(z(i), kind=8)))) bad = bad + 1
    end do
    print '(a,i0,a,i0)', 'bad=', bad, ' checked=', 2 * n
  end do
contains
  real function next_real()
    seed = iand(seed * 1664525_8 + 1013904223_8, 4294967295_8)
    next_real = real(mod(seed / 256, 2001_8) - 1000) / 997.0
  end function

  complex function next_complex(scale)
    real, intent(in) :: scale
    next_complex%re = next_real() * scale
    next_complex%im = next_real() * scale
  end function

  ! True unless got is within a norm-wise relative error of 1e-5 of want.
  logical function off(got, want)
    complex, intent(in) :: got
    complex(8), intent(in) :: want
    off = .not. (abs(got - want) <= 1d-5 * abs(want))
  end function
end program
