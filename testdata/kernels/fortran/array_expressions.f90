! The temporary of `matmul` is freed through a descriptor, and that of `where` by its own name.
! FABRIC: large
module products
contains
  subroutine kernel(a, b, c)
    real(8), intent(in) :: a(:, :), b(:, :)
    real(8), intent(out) :: c(:, :)
    c = matmul(a, b)
    where (c < 0) c = 0
  end subroutine
end module

program main
  use products
  real(8) :: a(5, 4), b(4, 6), c(5, 6)
  a = reshape([(i - 13.25, i = 1, 20)], [5, 4])
  b = reshape([(i * 0.3, i = 1, 24)], [4, 6])
  call kernel(a, b, c)
  print *, c
  call kernel(a(1:5:2, :), b(:, 2:3), c(1:3, 1:2))
  print *, c
end program
