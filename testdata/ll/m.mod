!mod$ v1 sum:6af790abcbbbd2aa
module m
real(4)::g(1_8:3_8)
type::p
integer(4)::a
real(8),allocatable::b(:)
end type
contains
subroutine k(n,x,y)
integer(4)::n
real(4)::x(1_8:int(n,kind=8))
complex(4)::y(1_8:int(n,kind=8))
end
end
