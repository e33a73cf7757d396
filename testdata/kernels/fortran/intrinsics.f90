! A contained function with a reduction, an array temporary and routines of the runtime.
program main
  real :: x(13), period = -1.7
  integer :: k
  x = [(i * 0.61 - 4, i = 1, 13)]
  x(5) = 2 * period
  do k = -3, 6, 3
    print '(z8)', transfer(kernel(13, x), 0)
    period = -period
  end do
  print '(7z9)', transfer(x, [0])
contains
  real function kernel(n, x)
    integer, intent(in) :: n
    real, intent(inout) :: x(n)
    integer :: step
    do step = 1, n / 5
      x(2:n) = x(1:n - 1) + modulo(x(2:n), period)
    end do
    kernel = sum(x**k) + int(x(2)) + nint(x(3)) + floor(x(4))
  end function
end program
