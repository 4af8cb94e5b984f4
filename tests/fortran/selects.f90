! select case, select type, select rank, and the old jumps.
module shapes
  type :: base
    integer :: n = 1
  end type
  type, extends(base) :: child
    real :: x = 2.5
  end type
contains
  subroutine by_rank(a)
    integer :: a(..)
    print *, rank(a), size(a), shape(a), lbound(a)
    select rank (a)
    rank (0); print *, 'scalar', a
    rank (1); print *, 'vector', a
    rank (2); print *, 'matrix', a(2, :)
    rank (*); print *, 'assumed size'
    rank default; print *, 'other'
    end select
  end subroutine
  subroutine any_pointer(a)
    integer, pointer :: a(..)
    print *, associated(a), rank(a), ubound(a)
    call by_rank(a)
    call anything(a)
  end subroutine
  subroutine anything(a)
    class(*) :: a(..)
    print *, rank(a), storage_size(a)
  end subroutine
  subroutine by_type(a)
    class(*) :: a
    select type (a)
    type is (integer); print *, 'integer', a
    type is (character(*)); print *, 'text ', a, len(a)
    type is (complex(8)); print *, a
    type is (child); print *, 'child', a
    class is (base); print *, 'base', a%n
    class default; print *, 'unknown'
    end select
  end subroutine
  subroutine leave(i, *, *)
    return i
  end subroutine
end module
program p
  use shapes
  integer, target :: m(2, 3) = reshape([1, 2, 3, 4, 5, 6], [2, 3]), c(1, 1, 1) = 0
  integer, pointer :: q(:,:)
  character(5) :: words(3) = ['apple', 'mango', 'zebra']
  class(*), allocatable :: u
  do i = -2, 12, 2
    select case (i)
    case (:-1); print *, 'negative'
    case (0, 2); print *, 'small'
    case (4:7); print *, 'middle'
    case (12:); print *, 'large'
    case default; print *, 'other'
    end select
  end do
  do i = 1, 3
    select case (words(i))
    case ('a':'f'); print *, 'early'
    case ('zebra'); print *, 'last'
    end select
    select case (i > 1)
    case (.true.); print *, 'later'
    end select
    goto (10, 20) i
    print *, 'fell through'
10  print *, 'ten'
20  call leave(i, *30, *40)
    print *, 'no label'
30  print *, 'thirty'
40  if (i - 2) 50, 60, 60
50  print *, 'below'
60  continue
  end do
  q(2:, 3:) => m
  call by_rank(4); call by_rank(m(1, :)); call by_rank(m); call by_rank(c); call any_pointer(q)
  call by_type(3); call by_type('abc'); call by_type((1d0, 2d0)); call by_type(child()); call by_type(base(4))
  call by_type(.true.)
  u = 'boxed'; call by_type(u)
  u = child(5, 6.0); call by_type(u)
end program
