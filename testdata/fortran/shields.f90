! LLVM neither rewrites a kernel's math nor loses what is known of its arguments, and nothing may fuse.
! RUN: weftc compile %s --kernel power --shape fused --max-ulp 1 --search off -o out
! RUN: FileCheck %s --implicit-check-not=contract --implicit-check-not=fma < out/selected.mlir
! CHECK: @power_(%{{.*}}: !llvm.ptr {{.*}}llvm.noalias
! CHECK: {{math.powf|sfu.*pow}}
subroutine power(n, x, y)
  real :: x(n), y(n)
  y = 8.0**x * x + y
end subroutine

! RUN: not weftc compile %s --kernel talks -o out 2>&1 | FileCheck %s --check-prefix=RUNTIME
subroutine talks(x)
  ! RUNTIME: shields.f90:[[# @LINE + 1]]:{{.*}} it calls `_FortranAio{{.*}}`, of Fortran's runtime
  print *, x
end subroutine
