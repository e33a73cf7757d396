! What keeps a helper's arguments apart must not outlive its call: the second call reads what the first wrote.
module sweeps
contains
  subroutine kernel(a, b)
    integer, intent(inout) :: a(:), b(:)
    call shift(a, b)
    call shift(b, a)
  end subroutine

  subroutine shift(from, to)
    integer, intent(in) :: from(:)
    integer, intent(out) :: to(:)
    do i = 1, size(to)
      to(i) = 3 * from(size(to) + 1 - i) + i
    end do
  end subroutine
end module

program main
  use sweeps
  integer :: a(30), b(30)
  a = [(i * i, i = 1, 30)]
  b = 0
  call kernel(a, b)
  print *, a, b
end program
