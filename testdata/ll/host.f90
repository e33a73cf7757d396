! Fortran host code behaves the same after it is read and written.
! REQUIRES: flang-22
! RUN: bash %S/Inputs/round-trip.sh flang-22 %s -O2 -g
module scaling
  real :: gains(3) = [1.0, 2.0, 3.5]
  type samples
    integer :: count
    real(8), allocatable :: values(:)
  end type
contains
  subroutine scale(n, x, y)
    integer :: n
    real :: x(n)
    complex :: y(n)
    do i = 1, n
      y(i) = y(i) * x(i) + gains(1)
    end do
  end
end

program host
  use scaling
  complex :: y(3)
  type(samples) :: taken
  common /shared/ offset
  y = (1.0, -2.0)
  offset = 4
  call scale(3, gains, y)
  taken%values = real(y) + offset
  print *, 'scaled', y, sum(taken%values)
end
