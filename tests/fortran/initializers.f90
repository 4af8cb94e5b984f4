! Large and partly initialized globals, constants of every kind, and do concurrent.
module state
  type cell
    integer :: n = 3
    real(8) :: w(2) = [1.5, 2.5]
    character(3) :: tag = 'abc'
    logical :: on = .true.
    complex :: z = (1, 2)
    real, allocatable :: more(:)
    type(cell), pointer :: next => null()
  end type
  type wrapper
    real :: zeros(3000) = 0, ones(40, 50) = 1
    character(0) :: nothing = ''
  end type
  type(cell) :: cells(200, 100)
  type(wrapper) :: wrapped(2)
  character(8) :: blank(20000) = 'x'
  complex(8) :: same(300, 300) = (1, -1), listed(2) = [(1, 2), (3, 4)]
  logical :: mask(50000) = .true.
  real(2) :: halves(2) = [0.5, 1.5]
  real(10) :: longs(2) = [0.125_10, 1e10_10]
  character(kind=4, len=3) :: wide(2) = 4_'é' // char(70000, 4)
  character(kind=2, len=2) :: high = char(65000, 2)
  integer :: none(0), part(4, 5)
  data part(2:4, 2), part(:, 3), part(1, 4) /8*6/
end module
program p
  use state
  integer :: grid(3, 3), total
  cells(7, 9)%n = 4
  print *, sum(cells%n), cells(200, 100)%w, cells(1, 2)%tag, cells(5, 5)%on, cells(3, 3)%z, allocated(cells(9, 9)%more)
  print *, sum(wrapped(2)%ones), sum(wrapped(1)%zeros), blank(20000), sum(same), listed, count(mask), halves, longs
  print *, ichar(wide(2)(2:2)), ichar(high(1:1)), size(none), part(2:4, 2:3), part(1, 3:4)
  grid = 0; total = 0
  do concurrent (i = 1:3, j = 1:3, i /= j) local(k) reduce(+:total)
    k = i * 10; grid(i, j) = k + j; total = total + k
  end do
  print *, grid, total
end program
