! Only the host can allocate what outlives a kernel.
module work
  real, allocatable :: u(:)
contains
  ! RUN: not weftc run %s --kernel shrink --search off 2>&1 | FileCheck %s --check-prefix=SHRINK
  ! SHRINK: kept 4
  subroutine shrink(n)
    ! SHRINK: reallocation.f90:[[@LINE+1]]:{{.*}} unallocated or of another shape
    u = 2 * u(:n)
  end subroutine

  ! RUN: not weftc compile %s --kernel grow -o out 2>&1 | FileCheck %s --check-prefix=GROW
  subroutine grow(n)
    ! GROW: reallocation.f90:[[@LINE+1]]:{{.*}} it calls `malloc`
    allocate(u(n))
  end subroutine
end module

program main
  use work
  u = [1, 2, 3, 4]
  do n = 4, 3, -1
    call shrink(n)
    print '(a, i2)', 'kept', size(u)
    flush (6)
  end do
end program
