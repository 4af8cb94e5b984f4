! Common blocks, equivalence, data, namelists, characters of all kinds, I/O and C interoperation.
block data
  common /shared/ n, x(3), word
  character(4) :: word
  data n, x, word /5, 1.5, 2*2.5, 'four'/
end
character(*) function echo(c)
  character :: c
  echo = repeat(c, len(echo))
end
subroutine through(f)
  character(3), external :: f
  print *, f('z')
end
subroutine counter
  common m, z
  integer, save :: calls = 0
  calls = calls + 1; m = calls
  return
  entry reset
  calls = 0
end
module c_side
  use iso_c_binding
  type, bind(c) :: pair
    integer(c_int) :: a
    real(c_double) :: b
  end type
  type, bind(c) :: wide
    real(c_double) :: v(5)
  end type
  integer(c_int), bind(c, name='c_total') :: total = 3
  interface
    integer(c_size_t) function strlen(s) bind(c)
      import
      character(kind=c_char) :: s(*)
    end function
  end interface
contains
  type(pair) function swap(p, c, z) bind(c)
    type(pair), value :: p
    character(kind=c_char), value :: c
    complex(c_float_complex), value :: z
    swap = pair(int(p%b) + ichar(c), p%a + z%im)
  end function
  type(wide) function double(w) bind(c)
    type(wide), value :: w
    double%v = 2 * w%v
  end function
end module
program p
  use c_side
  common /shared/ n, x(3), word
  common m, z
  character(4) :: word
  character(3), external :: echo
  integer :: bits(2), table(3, 4) = 7, sparse(1000), grid(2, 3)
  real :: reals(2) = [1.0, -2.0]
  equivalence (bits, reals)
  data sparse(5), sparse(900:902) /1, 3*2/
  character(kind=2, len=4) :: two(2) = [2_'abcd', 2_'efgh']
  character(kind=4, len=:), allocatable :: four
  character(80) :: line
  logical(1) :: flags(3) = [.true., .false., .true.]
  complex :: zs(2) = [(1, 2), (3, 4)]
  type record
    character(2) :: c
    integer(2) :: g(2, 3)
    complex(8) :: z
    logical :: ok
  end type
  type(record) :: rs(2, 2) = record('ab', reshape([1, 2, 3, 4, 5, 6], [2, 3]), (1, -1), .true.)
  integer, target, volatile :: v(3) = [4, 5, 6]
  integer, pointer :: vp(:)
  procedure(strlen), pointer :: fp
  pointer (cray, pointee)
  namelist /group/ n, x, word, flags, table
  call counter; call counter; call reset; call counter
  print *, n, x, word, m, bits, sum(sparse), zs%im, echo('q')
  call through(echo)
  four = 4_'wide ' // char(66, 4)
  print *, two(:)(2:3), four(3:), len(four), index(four, 4_'B'), ichar(two(2)(1:1)), two(1) < two(2)
  line = '&group n=8, x(2)=0.25, flags=f,t table(2,3)=1 /'
  read (line, nml=group); write (*, nml=group)
  write (line, '(i4,f6.2,a)') 12, 3.5, 'end'
  read (line, *, err=99, end=99) i, y
  print *, trim(adjustl(line)), i, y, scan(line, 'e'), len_trim(line)
  rs(2, 1)%g(2, 3) = 0; i = 2
  print *, rs%g(i, 3), rs(:, 1)%z%im, rs(1, :)%c(2:), rs(2, 1)
  print *, swap(pair(1, 2d0), 'a', (1.0, 2.0)), double(wide([1, 2, 3, 4, 5])), strlen('abc' // c_null_char), total
  call c_f_pointer(c_loc(v), vp, [2]); call c_f_procpointer(c_funloc(strlen), fp)
  v(2) = v(1) + 1; cray = loc(reals(2))
  print *, vp, v, fp('ab' // c_null_char), c_associated(c_loc(v)), c_sizeof(v), pointee, transfer(1.0, 1)
  forall (i = 1:2, j = 1:3) grid(i, j) = i * 10 + j
  where (grid > 20)
    grid = -grid
  elsewhere
    grid = grid + 1
  end where
  associate (row => grid(2, :))
    print *, grid, row, cshift(row, 1), pack(grid, grid > 0), maxloc(grid), any(flags), count(flags .neqv. .true.)
  end associate
99 continue
end program
