! With no kernel named, a loop with complex division is one only under a range.
! RUN: weftc run %s --search off --check --complex improved 2>&1 | FileCheck %s
! CHECK: 1000 -2000
! CHECK: divide{{.*}} 1 launch, {{.*}} complex:improved]
! RUN: weftc compile %s --search off -o out 2>&1 | FileCheck %s --check-prefix=PRECISE
! PRECISE: `divide{{.*}}` is no kernel (illegal): {{.*}} calls `__divsc3`, which `--complex precise` keeps
subroutine divide(n, a, b)
  complex :: a(n), b(n)
  a = a / b
end subroutine

program main
  complex :: a(1000), b(1000)
  a = (3, -1)
  b = (1, 1)
  call divide(1000, a, b)
  print '(i0, 1x, i0)', nint(sum(a%re)), nint(sum(a%im))
end program
