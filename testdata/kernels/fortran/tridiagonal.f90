! Five assumed-shape arrays fit `default` only if each field of a descriptor is read once.
module thomas
contains
  subroutine kernel(a, b, c, d, x)
    real(8), intent(in) :: a(:), c(:)
    real(8), intent(inout) :: b(:), d(:)
    real(8), intent(out) :: x(:)
    integer :: i, n
    n = size(b)
    do i = 2, n
      b(i) = b(i) - a(i) / b(i-1) * c(i-1)
      d(i) = d(i) - a(i) / b(i-1) * d(i-1)
    end do
    x(n) = d(n) / b(n)
    do i = n - 1, 1, -1
      x(i) = (d(i) - c(i) * x(i+1)) / b(i)
    end do
  end subroutine
end module

program main
  use thomas
  real(8) :: a(20), b(20), c(20), d(20), x(20)
  a = -1
  b = 4
  c = -1
  d = [(i, i = 1, 20)]
  call kernel(a, b, c, d, x)
  print *, x
  call kernel(a(1:1), b(1:1), c(1:1), d(1:1), x(1:1))
  print *, x(1)
end program
