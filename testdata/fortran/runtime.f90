! What flang leaves to its runtime gives the same bits in a kernel.
! RUN: flang-22 -O1 -ffp-contract=off %s -o native && ./native > expected
! RUN: weftc run %s --kernel step --kernel overlap --kernel sections --kernel locals --kernel search \
! RUN:   --kernel records --fabric large --search off --on dataflow --check | diff - expected
module work
  type fields
    real, allocatable :: x(:), v(:), old(:)
  end type
  type point
    real :: x = 1, y = 2, z = 3
  end type
contains
  subroutine step(f, dt)
    type(fields) :: f
    f%old = f%x
    f%x = f%x + dt * f%v
    f%v = f%v(size(f%v):1:-1)
  end subroutine

  subroutine overlap(m, a, k)
    real :: m(:, :), a(6)
    m(2:, :3) = m(:3, 2:)
    m(4:2:-1, k) = m(3:1:-1, k)
    m(k, :) = m(:, 1)
    a(k:k + 3) = a(2:5)
  end subroutine

  subroutine sections(m)
    real :: m(:, :)
    call smooth(4, m(2, :))
    do j = 1, 4
      call smooth(j, m(:, j))
    end do
  end subroutine

  subroutine smooth(n, x)
    real :: x(n), saved(n)
    saved = x
    x = x + saved(n:1:-1) / 3
  end subroutine

  subroutine locals(m, a)
    real :: m(:, :), a(:)
    real, allocatable :: large(:), padded(:)
    large = pack(a, a > 0.5)
    allocate(padded(0:size(large)), source=0.25)
    padded(1:) = large
    m = m + spread(a(:4), 1, 4) * sum(padded)
  end subroutine

  subroutine search(m, a, found)
    real :: m(:, :), a(:)
    integer :: found(3)
    found(:2) = findloc(m > 0.9, .true.)
    found(3) = findloc(a, a(2), 1, back=.true.)
    a = unpack(m(:, 1), a > a(2), norm2(m))
  end subroutine

  subroutine records(points, k, y)
    type(point) :: points(4)
    points(2:) = points(:3)
    points(k) = points(4)
    points(:k - 1) = point(y=y)
  end subroutine
end module

program main
  use work
  type(fields) :: f
  type(point) :: points(4)
  real :: m(4, 4), a(6)
  integer :: found(3)
  m = reshape([(i / 7., i = 1, 16)], [4, 4])
  a = [(i / 3., i = 1, 6)]
  f = fields(a, a * a, a)
  points%x = a(:4)
  do k = 1, 3
    call step(f, 0.1)
    call overlap(m, a, k)
    call sections(m)
    call locals(m, a)
    call records(points, k, a(k))
    print '(8es16.8)', f%x, f%v, f%old, m, a, points
  end do
  a(4:) = a(2) - [0, 1, 2]
  call search(m - m(2, 2), a, found)
  print '(3i2, 6es16.8)', found, a
end program
