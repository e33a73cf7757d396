! `mod`, `modulo` and integer powers in a kernel have the runtime's bits, signed zeros included.
! RUN: flang-22 -O1 %s -o native && ./native > expected
! RUN: weftc run %s --kernel kernel --search off --on dataflow --check | diff - expected
subroutine kernel(n, a, p, k, single, double)
  real :: a, p(n), single(3, n)
  real(8) :: double(3, n)
  integer :: k(n)
  do i = 1, n
    single(:, i) = [mod(a, p(i)), modulo(a, p(i)), a**k(i)]
    double(:, i) = [mod(dble(a), dble(p(i))), modulo(dble(a), dble(p(i))), dble(a)**k(i)]
  end do
end subroutine

program main
  use ieee_arithmetic
  real :: values(18), single(3, 16)
  real(8) :: double(3, 16)
  values(:9) = [0., 3., 6., 1.5, .1, 1e30, 1e-40, 7., ieee_value(1., ieee_positive_inf)]
  values(10:) = -values(:9)
  do i = 1, 18
    call kernel(16, values(i), [values(2:9), values(11:)], [(j, j = -7, 8)], single, double)
    print '(3es26.17e3)', single, double
  end do
end program
