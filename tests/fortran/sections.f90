! Sections of arrays, taken both of plain arrays and of boxes.
module parts
  type inner
    integer(1) :: pad
    real(10) :: e
    character(kind=4, len=5) :: text(2)
  end type
  type outer
    logical(2) :: flag
    type(inner) :: in(2, 2)
    complex :: z
    integer(16) :: big
  end type
  type, extends(outer) :: longer
    integer :: more(3) = 8
  end type
  type(outer), target, save :: saved(4)
  type(outer), pointer :: every_other(:) => saved(1:4:2)
  character(6), target :: names(3) = ['abcdef', 'ghijkl', 'mnopqr']
  character(2), pointer :: middles(:) => names(3:1:-1)(3:4)
contains
  subroutine of_box(x, i, j)
    type(outer), target :: x(0:, -1:)
    real, pointer :: p(:,:)
    print *, x(2:0:-1, 0)%in(i, j)%e, x(1, :)%z%re, x%big, x(2:1, :)%flag, shape(x(2:1, :)%flag)
    print *, x(:, -1)%in(1, j)%text(i)(2:4), x(::2, ::-1)%z, lbound(x%z), lbound(x)
    p(5:, 7:) => x%z%im
    p(6, :) = -1
    print *, p, lbound(p), ubound(p), x(1, 0)%z
  end subroutine
  subroutine of_class(x)
    class(outer) :: x(:)
    class(outer), allocatable :: y(:)
    allocate(y, source=x(size(x):1:-2))
    print *, y%big, x(2:)%z, storage_size(y), x(2)%big
    call plain(x(2::2))
  end subroutine
  subroutine plain(x)
    type(outer) :: x(:)
    print *, x%big
  end subroutine
  subroutine of_text(s, t, i, j)
    character(kind=2, len=*) :: s(:,:), t(2, *)
    print *, s(2:1:-1, 2)(i:j), len(s(:, 1)(j:i)), t(:, 2)(i:), t(1, 1:2)(:j), t(2, 2), s(1, :)
  end subroutine
  subroutine remap(v, n)
    integer, target, contiguous :: v(:)
    integer, pointer :: m(:,:,:), e(:)
    m(0:1, 2:3, -1:n) => v
    e(4:) => v(3:2)
    print *, m(1, :, :), lbound(m), lbound(e), ubound(e), size(v(n:1:5)), v(9:n:-4)
  end subroutine
end module
program p
  use parts
  type(outer) :: a(3, 2)
  type(longer) :: b(5)
  character(kind=2, len=4) :: s(2, 2) = reshape([2_'abcd', 2_'efgh', 2_'ijkl', 2_'mnop'], [2, 2])
  integer, target :: v(12) = [(i, i = 1, 12)]
  do j = 1, 2
    do i = 1, 3
      a(i, j) = outer(i > j, inner(1, i + 0.5 * j, [4_'hello', 4_'world']), cmplx(i, j), 2_16**70 * i + j)
      a(i, j)%in(2, 1)%e = -i
    end do
  end do
  b%big = [1, 2, 3, 4, 5]; b%z = (0, 1); saved%z = [(cmplx(i, -i), i = 1, 4)]
  i = 2
  print *, a(3:1:-2, 2)%in(i, 1)%e, a(:, 1)%in(1, 1)%text(i)(i:3), a(2, :)%z%im, every_other%z, middles
  call of_box(a, 2, 1); call of_class(b); call of_text(s, s, 2, 3); call remap(v, 1)
end program
