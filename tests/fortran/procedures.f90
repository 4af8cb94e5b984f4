! Defined operators, optional procedures, submodules, host association, IEEE modes and the transformational intrinsics.
module m
  use iso_fortran_env
  use iso_c_binding
  type seq
    sequence
    integer(1) :: a; real(8) :: b
  end type
  type vec
    real, allocatable :: v(:)
  contains
    procedure :: add, assign
    generic :: operator(+) => add
    generic :: assignment(=) => assign
  end type
  type pp
    procedure(cf), pointer, nopass :: f => null()
  end type
  enum, bind(c)
    enumerator :: red = 1, green
  end enum
  interface
    module subroutine sm(x)
      integer :: x
    end subroutine
  end interface
contains
  function cf(n) result(s)
    character(n) :: s
    s = repeat('x', n)
  end function
  elemental type(vec) function add(a, b)
    class(vec), intent(in) :: a, b
    allocate(add%v, source=a%v + b%v)
  end function
  elemental subroutine assign(a, b)
    class(vec), intent(inout) :: a
    type(vec), intent(in) :: b
    a%v = b%v * 2
  end subroutine
  subroutine opt(f, s, c, z, t)
    procedure(cf), optional :: f
    character(*), optional :: s(:)
    class(*), optional :: c(:)
    complex, optional, value :: z
    type(*), optional :: t(..)
    print *, present(f), present(s), present(c), present(z), present(t)
    if (present(f)) print *, f(3)
    call pass(s)
  end subroutine
  subroutine pass(s)
    character(*), optional, contiguous :: s(:)
    if (present(s)) print *, s
  end subroutine
  subroutine cb(a, s) bind(c)
    real :: a(:)
    character(*) :: s
    print *, a, lbound(a), s
  end subroutine
  subroutine ar(a)
    class(*), allocatable :: a(..)
    select rank(a)
    rank(1)
      allocate(a(3), source=2.5)
      select type(a)
      type is(real); print *, a
      end select
    end select
  end subroutine
  subroutine asz(a)
    real :: a(2,*)
    call ar2(a)
  end subroutine
  subroutine ar2(a)
    real, contiguous :: a(..)
    print *, shape(a), size(a,1)
  end subroutine
  function pf(a) result(p)
    real, target :: a(:)
    real, pointer :: p(:)
    p => a(::2)
  end function
  subroutine host(a, s, n)
    class(vec) :: a(:)
    character(*) :: s
    real :: w(n)
    character(:), allocatable :: d
    w = 1; d = 'dd'
    call in
  contains
    subroutine in
      print *, a(2)%v, s, w, d
    end subroutine
  end subroutine
end module
submodule (m) sub
  type loc
    integer :: q = 4
  end type
contains
  module subroutine sm(x)
    integer :: x
    class(*), allocatable :: u
    u = loc()
    x = storage_size(u)
  end subroutine
end submodule
program p
  use m
  use ieee_arithmetic
  use ieee_exceptions
  type(vec) :: a(2), b(2)
  type(pp) :: q
  type(seq) :: s(2)
  class(*), allocatable :: u(:)
  real, target :: r(5) = [1,2,3,4,5]
  character(3) :: c(3) = ['abc','def','ghi']
  logical :: l
  type(ieee_round_type) :: rm
  integer :: dt(8), lab
  character(20) :: buf
  type kk(k)
    integer, kind :: k
    integer :: i = k
  end type
  class(kk(-3)), allocatable :: k3
  sf(x) = x * 2
  allocate(k3); print *, k3%i
  a(1)%v = [1.,2.]; a(2)%v = [3.]
  b = a + a
  print *, b(1)%v, b(2)%v, sf(2.)
  q%f => cf
  print *, q%f(4), green
  call opt(); call opt(cf, c(::2), r, (1.,2.), 3)
  call cb(r(2:4), 'hey'); call ar(u); call asz(r); call host(a, 'str', 2)
  pf(r) = 0; print *, r, pf(r)
  call sm(i); print *, i
  s = seq(1, 2d0); print *, s, transfer(s(1)%b, [1_1]), storage_size(s)
  block
    type bt
      integer :: z = 5
    end type
    type(bt) :: bb(2)
    print *, bb
  end block
  call ieee_get_flag(ieee_overflow, l); call ieee_set_rounding_mode(ieee_up); call ieee_get_rounding_mode(rm)
  print *, l, rm == ieee_up, r(2)/3, ieee_rint(r(2)/3), ieee_next_after(r(2), 9.), ieee_logb(r(4)), ieee_rem(r(4), &
    3.), ieee_max_num(r(2), r(4)), ieee_int(r(2), ieee_down)
  call ieee_set_rounding_mode(ieee_nearest)
  call random_seed(); call date_and_time(values=dt); call cpu_time(x); call system_clock(i); call mvbits(7, 0, 2, i, 0)
  open(10, status='scratch', form='unformatted'); write(10) r, s; rewind(10); read(10) r
  inquire(10, opened=l, form=buf); close(10)
  print *, l, buf, command_argument_count(), findloc(r, 4.), eoshift(r, 1), unpack([1.,2.], r>0, 9.), minloc(c), &
    maxval(c), iall([3,1]), parity([l])
  print *, verify('abc','a'), adjustr(buf), lge(c(1), c(2)), max(c(1), c(2)), selected_real_kind(int(r(4))), &
    out_of_range(r(4)*1e9, 1_1), rrspacing(r(4)), set_exponent(r(4), 1), bessel_jn(1, 2, r(2))
  assign 10 to lab
  goto lab
10 print *, reduce([1,2,3], plus), int(r(4)*1e20), merge_bits(i,i,0)-i
  stop
contains
  pure integer function plus(a, b)
    integer, intent(in) :: a, b
    plus = a + b
  end function
end
