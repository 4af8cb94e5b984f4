! Directives, loops that may run in any order, and whole powers.
module kernels
  implicit none
  type :: counter
    integer :: n = 0
    integer, allocatable :: seen(:)
  end type
contains
  pure real function halved(x)
    real, intent(in) :: x
    halved = x / 2
  end function

  subroutine scatter(a, b, to)
    real :: a(:), b(:)
    integer :: to(:), i
    !dir$ ivdep
    !dir$ unroll 2
    do i = 1, size(to)
      !dir$ prefetch b(i)
      !dir$ noinline
      a(to(i)) = halved(b(i))
    end do
    !dir$ novector
    do i = 1, size(b)
      !dir$ forceinline
      b(i) = halved(a(i))
    end do
  end subroutine

  subroutine powers(base, x)
    integer :: base, k
    real(8) :: x
    integer(8) :: n
    print *, [(base**k, k = -3, 5)], int(base, 1)**int(base * base, 1)
    do n = -3, 3, 2
      print *, x**n, int(base, 8)**(n + 30)
    end do
  end subroutine
end module

program directives
  use kernels
  implicit none
  real :: a(4) = 0, b(4) = [2, 4, 6, 8], total, square
  type(counter) :: c
  integer :: i
  call scatter(a, b, [4, 3, 2, 1])
  print *, a, b
  total = 0
  c%seen = [1, 2]
  do concurrent (i = 1:4) local(square) local_init(total)
    square = a(i)**2
    b(i) = square + total
  end do
  do concurrent (i = 1:4) reduce(+:total)
    total = total + b(i)
  end do
  print *, total, c%seen
  do i = -2, 3
    if (i /= 0) call powers(i, 1.1d0 * i)
  end do
end program
