! Long initializers, and literals with more digits than a `real(8)` holds.
module tables
  implicit none
  type :: point
    integer :: id = 7
    character(3) :: tag = 'abc'
    real :: at(2, 2) = 1.5
  end type
  type :: bag
    integer :: n = 2
    real, allocatable :: items(:, :)
  end type
  type :: link
    type(point), pointer :: to => null()
    integer :: weights(100) = 3
  end type
  integer :: k
  type(point) :: points(40, 3)
  type(bag) :: bags(200)
  type(link) :: links(70)
  character(2) :: words(3, 300)
  character(2, 4) :: wide(80)
  complex :: phases(90)
  logical :: flags(100)
  data words / 400*'ab', 'cd', 499*'e' /
  data wide / 79*4_'xy', 4_'z' /
  data (phases(k), k = 1, 90, 2) / 45*(1, -0.0) /
  data flags / 50*.true., 50*.false. /
  real(10), parameter :: tenth = 0.1_10, pi = 3.14159265358979323846_10
  real(10) :: few(3) = [tenth, pi, 1e400_10], same(5) = pi, widened = 0.1d0
  complex(10) :: turn = (tenth, pi), turns(2) = [(tenth, pi), (pi, tenth)]
end module

block data
  integer :: sparse(1000), steps(20, 30), i
  real(8) :: signs(200)
  common /shared/ signs, sparse, steps
  data sparse(5), sparse(999) / 3, 4 /
  data (steps(i, i), i = 1, 20) / 10*1, 10*-2 /
  data signs / 100*-0d0, 100*2.5d0 /
end block data

program main
  use tables
  implicit none
  integer :: sparse(1000), steps(20, 30)
  real(8) :: signs(200)
  common /shared/ signs, sparse, steps
  print *, points(1, 1), points(40, 3), sum(bags%n), allocated(bags(200)%items)
  allocate(bags(17)%items(2, 3))
  print *, shape(bags(17)%items), associated(links(70)%to), sum(links(70)%weights)
  print *, words(:, 134), words(3, 300), count(words == 'ab'), ichar(wide(79)(2:2)), ichar(wide(80)(1:1))
  print *, phases(1), phases(89), count(flags), flags(50:51)
  print *, sum(sparse), sparse(5), sum(steps), steps(11, 11), steps(2, 1), signs(100:101)
  print *, few, same(5), widened, turn, turns, pi * few(1) + tenth
end program
