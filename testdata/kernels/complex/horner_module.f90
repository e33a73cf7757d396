! Evaluates a complex polynomial at conjugated points; stresses exact complex *, + and conjg.
! FLAGS: --complex improved
module polynomial
  implicit none
contains
  subroutine kernel(n, terms, c, z, p)
    integer, intent(in) :: n, terms
    complex, intent(in) :: c(terms), z(n)
    complex, intent(inout) :: p(n)
    integer :: i, k
    complex :: acc
    do i = 1, n
      acc = (0.0, 0.0)
      do k = 1, terms
        acc = acc * conjg(z(i)) + c(k)
      end do
      p(i) = acc - p(i)
    end do
  end subroutine
end module

program main
  use polynomial
  implicit none
  integer, volatile :: sizes(4) = [0, 1, 150, 147], lengths(4) = [7, 1, 7, 4]
  complex :: c(7), z(150), p(150) = (1.0, -1.0)
  integer :: i, t, n, terms
  integer(8) :: seed = 261
  do i = 1, size(c)
    c(i) = next_complex(2.0)
  end do
  do i = 1, size(z)
    z(i) = next_complex(1.0)
  end do
  do t = 1, 4
    n = sizes(t)
    terms = lengths(t)
    !dir$ noinline
    call kernel(n, terms, c, z, p)
    print '(a,i0,a,z8.8)', 'n=', n, ' hash=', fnv(p)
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

  integer(8) function fnv(z)
    complex, intent(in) :: z(:)
    integer(1) :: bytes(8 * size(z))
    integer :: k
    bytes = transfer(z, bytes)
    fnv = 2166136261_8
    do k = 1, size(bytes)
      fnv = iand(ieor(fnv, iand(int(bytes(k), 8), 255_8)) * 16777619_8, 4294967295_8)
    end do
  end function
end program
