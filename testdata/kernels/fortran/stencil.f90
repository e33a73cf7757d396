! A five-point stencil on assumed-shape arrays, one of which is a strided section.
! MAX-CYCLES: 400
module grid
  real :: weight = 0.2
contains
  subroutine Kernel(old, new)
    real, intent(in) :: old(0:, 0:)
    real, intent(out) :: new(:, :)
    do j = 1, size(new, 2)
      do i = 1, size(new, 1)
        new(i, j) = weight * (old(i, j) + old(i - 1, j) + old(i + 1, j) + old(i, j - 1) + old(i, j + 1))
      end do
    end do
  end subroutine
end module

program main
  use grid
  real :: old(42, 8), new(80, 6) = 0
  old = reshape([(mod(37 * i, 101) / 7.0, i = 1, size(old))], shape(old))
  call kernel(old, new(::2, :))
  call kernel(old, new(2:1, :))
  print '(8z9)', transfer(new, [0])
end program
