! Polymorphic containers, pointers with initial targets, copy-in and copy-out, and finalization.
module lists
  implicit none
  type, abstract :: item
  contains
    procedure(sh), deferred, pass(me) :: show
  end type
  abstract interface
    function sh(p, me) result(s)
      import
      class(item), intent(in) :: me
      character(*), intent(in) :: p
      character(:), allocatable :: s
    end function
  end interface
  type, extends(item) :: num
    integer :: n
  contains
    procedure, pass(me) :: show => shn
  end type
  type cell
    class(*), allocatable :: v
    class(item), pointer :: it => null()
    type(cell), allocatable :: kids(:)
    character(:), allocatable :: names(:)
    procedure(cmp), pointer :: c => null()
  end type
  type tgt
    integer, pointer :: p(:) => null()
    integer, pointer :: q
  end type
  integer, target, save :: gl(5) = [1,2,3,4,5]
  type(tgt) :: gt = tgt(gl(2:4), null())
  type(num), target :: gn = num(3)
  class(item), pointer :: gp => gn
  class(*), pointer :: gu => gl(2)
  class(*), allocatable :: ga(:)
  character(:), pointer :: gc => null()
  type fin
    integer :: a(2,2) = 4
  contains
    final :: f1, f0
  end type
contains
  subroutine f0(x)
    type(fin) :: x
    print *, 'f0'
  end subroutine
  subroutine f1(x)
    type(fin) :: x(:)
    print *, 'f1', size(x)
  end subroutine
  logical function cmp(a, b)
    class(cell) :: a
    integer :: b
    cmp = b > 0
  end function
  function shn(p, me) result(s)
    class(num), intent(in) :: me
    character(*), intent(in) :: p
    character(:), allocatable :: s
    character(9) :: b
    write (b, '(i0)') me%n
    s = p // trim(b)
  end function
  subroutine io(x, n)
    class(item), intent(in) :: x(n)
    integer :: n
    print *, x(n)%show('e'), size(x(2:))
    call sec(x(1:n:2))
  end subroutine
  subroutine sec(x)
    class(item), optional :: x(:)
    print *, x(size(x))%show('s')
  end subroutine
  subroutine outp(x, y)
    type(cell), intent(out) :: x
    class(*), allocatable, intent(out) :: y(:,:)
    allocate(character(3) :: y(2,2))
    select type (y)
    type is (character(*))
      y = 'abc'; y(1,2)(2:2) = 'X'; print *, y(1,:), y(:,2)(2:)
    end select
  end subroutine
  subroutine val(s, t, a, l)
    character(3), value :: s
    type(num), value :: t
    integer, value :: a(3)
    logical(1), value, optional :: l
    s(1:1) = 'Z'; t%n = 0; a = 0
    print *, s, t, a, present(l)
  end subroutine
  subroutine cpy(a)
    integer :: a(3)
    a = a + 1
  end subroutine
  complex(10) function c10(z)
    complex(10), value :: z
    c10 = z * z
  end function
  elemental function up(c) result(r)
    character(*), intent(in) :: c
    character(len(c)) :: r
    r = achar(iachar(c(1:1)) - 32) // c(2:)
  end function
  function grid(n) result(g)
    integer :: n
    character(n) :: g(n, 2)
    g = 'qrstu'
  end function
  subroutine rk(a)
    class(*), target :: a(..)
    print *, rank(a), is_contiguous(a), ubound(a)
  end subroutine
end module
program p
  use lists
  use iso_c_binding
  implicit none
  type(cell) :: c, d
  type(num), target :: ns(3) = [num(1), num(2), num(3)]
  class(item), allocatable :: a(:), b(:)
  class(*), allocatable :: y(:,:)
  integer :: i, j, iv(3) = [3,1,2], m(4,4), st
  integer, pointer :: ip(:)
  type(tgt) :: ps(3)
  character(3) :: w(2) = ['abc', 'def']
  character(:), allocatable :: s
  character(50) :: msg
  complex :: z(3) = (1,2)
  real(2) :: h = 1.5
  integer(16) :: big = huge(1_16)
  logical(8) :: l8(2) = [.true., .false.]
  allocate(c%kids(2)); c%kids(2)%v = 4.5; c%kids(1)%names = ['ab', 'cd']; c%it => ns(2); c%c => cmp
  d = c
  print *, d%kids(1)%names, d%it%show('n='), d%c(1), gt%p, gp%show('g'), associated(gu), allocated(ga), associated(gc)
  a = ns; b = [ns, ns(2:1:-1)]; call io(b, 5); call io(ns, 3); call sec(a(iv))
  a = reshape(b, [2]); b = cshift(a, 1); b = merge(a, b, [.true., .false.]); print *, b(2)%show('m')
  call outp(d, y); call val(w(1), ns(1), iv, .true._1); call val('xyz', num(4), [1,2,3])
  m = 0; call cpy(m(2, 2:4)); m(iv, 1) = [7,8,9]; print *, m, c10((1._10, 2._10)), up(w), grid(3)
  forall (i = 1:3) ps(i)%p => gl(i:)
  forall (i = 1:4, j = 1:4, m(i,j) > 0) m(j,i) = m(i,j) + i
  print *, ps(3)%p, m, (w(i), (j, j = 1, 2), i = 1, 2)
  block
    type(fin) :: f(2), g
    print *, f(2)%a
  end block
  z%re = [4,5,6]; z(2:)%im = 0; print *, z, h * h, big, big / 3, l8, .not. l8
  allocate(ip(0)); print *, associated(ip), size(ip); deallocate(ip)
  allocate(a(2), mold=ns(1), stat=st, errmsg=msg); print *, st /= 0, trim(msg)
  s = ''; do i = 1, 3; s = s // w(mod(i,2)+1)(i:); end do; print *, s, [character(5) :: s, 'a']
  call rk(m(::2, :)); call rk(ns)
  read (w, '(a1)') (s(i:i), i = 1, 2); print *, s
  outer: do i = 1, 5
    do while (.true.)
      if (i == 2) cycle outer
      if (i > 3) exit outer
      exit
    end do
  end do outer
  print *, i, loc(m(2,1)) - loc(m), transfer(w, 'abcdef'), spread(w, 2, 2), sum(m, mask=m>7), maxloc(m, 1), ns%n
  if (i > 10) error stop 'no'
end
