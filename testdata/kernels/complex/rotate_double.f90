! A double complex function with an argument by value, and a run-time integer power.
! Small Gaussian integers keep every product exact, whatever its order.
! FLAGS: --complex improved
complex(8) function kernel(n, z, turn, k)
  integer, intent(in) :: n, k(n)
  complex(8), intent(in) :: z(n)
  complex(8), value :: turn
  kernel = 0
  do i = 1, n
    kernel = kernel * turn + z(i)**k(i)
  end do
end function

program main
  interface
    complex(8) function kernel(n, z, turn, k)
      integer, intent(in) :: n, k(n)
      complex(8), intent(in) :: z(n)
      complex(8), value :: turn
    end function
  end interface
  complex(8) :: z(20), total
  integer :: k(20)
  z = [(cmplx(mod(i, 4) + 1, 2 - mod(i, 5), 8), i = 1, 20)]
  k = [(mod(5 * i, 9), i = 1, 20)]
  do n = 0, 20, 10
    total = kernel(n, z, (0d0, 1d0), k)
    print *, nint(total%re), nint(total%im)
  end do
end program
