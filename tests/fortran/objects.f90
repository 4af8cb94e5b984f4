! Recursive and polymorphic types, type-bound procedures, finalizers and procedure pointers.
module things
  type :: node
    integer :: value
    type(node), pointer :: next => null()
    type(tree), pointer :: owner => null()
  end type
  type :: tree
    type(node) :: first
    type(tree), allocatable :: left, right
    character(:), allocatable :: label
  end type
  type, abstract :: shape
    character(3) :: tag = 'new'
  contains
    procedure(measure), deferred :: area
    procedure :: describe
    generic :: write(formatted) => put
    procedure :: put
  end type
  type, extends(shape) :: square
    real(8) :: side(2) = [1, 2]
    procedure(unary), pointer, nopass :: scale => twice
  contains
    procedure :: area => square_area
    final :: done
  end type
  type :: holder
    class(shape), allocatable :: item
    class(*), pointer :: extra(:) => null()
  end type
  type :: sized(k)
    integer, kind :: k
    real(k) :: x
  end type
  type :: empty
  end type
  abstract interface
    real(8) function measure(s)
      import
      class(shape), intent(in) :: s
    end function
    real function unary(x)
      real, intent(in) :: x
    end function
  end interface
contains
  real function twice(x)
    real, intent(in) :: x
    twice = 2 * x
  end function
  real(8) function square_area(s)
    class(square), intent(in) :: s
    square_area = product(s%side)
  end function
  impure elemental subroutine describe(s)
    class(shape), intent(in) :: s
    print *, s%tag, s%area()
  end subroutine
  subroutine put(s, unit, kind, v, stat, message)
    class(shape), intent(in) :: s
    integer, intent(in) :: unit, v(:)
    character(*), intent(in) :: kind
    integer, intent(out) :: stat
    character(*), intent(inout) :: message
    write (unit, '(3a)', iostat=stat) '<', s%tag, '>'
  end subroutine
  subroutine done(s)
    type(square), intent(inout) :: s
    s%tag = 'old'
  end subroutine
  recursive integer function depth(t) result(d)
    type(tree), allocatable :: t
    d = 0
    if (allocated(t)) d = 1 + max(depth(t%left), depth(t%right))
  end function
  function make(x) result(s)
    class(shape), allocatable :: s
    s = square('mad', [x, x])
  end function
end module
program p
  use things
  type(node), pointer :: head => null(), n
  type(tree), allocatable, target :: t, copy
  class(shape), allocatable, target :: all(:)
  class(shape), pointer :: some(:)
  type(holder) :: h(2)
  type(square) :: s, many(3)
  type(sized(8)) :: k(2)
  type(empty) :: e(2)
  procedure(unary), pointer :: f
  allocate(t); allocate(t%left); allocate(t%left%right)
  t%left%label = 'left'; t%first%value = 9
  do i = 1, 3
    allocate(n); n = node(i, head, t); head => n
  end do
  print *, head%next%next%value, head%next%owner%left%label, head%owner%first%value
  copy = t
  print *, depth(copy), copy%left%label
  allocate(square :: all(4))
  all(2:3)%tag = ['two', 'thr']
  some => all(4:1:-2)
  call some%describe(); call all(3)%describe()
  h(1)%item = make(3.0); h(2) = h(1); h(2)%extra => all
  print *, h(2)%item, same_type_as(h(2)%item, s), extends_type_of(s, all), size(h(2)%extra), all%tag
  many(2)%side = 7
  print *, many%side(2), many%tag(2:3), s%scale(2.0)
  f => inner; s%scale => f; offset = 0.5
  print *, f(1.0), apply(s%scale), apply(twice), associated(f, twice)
  k = sized(8)(1.5d0)
  print *, k, storage_size(k), storage_size(s), size(e), sizeof(h)
contains
  real function inner(x)
    real, intent(in) :: x
    inner = x + offset
  end function
  real function apply(g)
    procedure(unary) :: g
    apply = g(10.0)
  end function
end program
