! Allocatables, pointers, optional and value arguments, and automatic arrays.
module store
  integer, allocatable :: kept(:,:)
  real, target :: field(0:5) = [1, 2, 3, 4, 5, 6]
  real, pointer :: odd(:) => field(1:5:2), nothing(:) => null()
contains
  subroutine show(a, s, n, v)
    integer, optional :: a(:)
    character(*), optional :: s
    integer, optional, value :: n
    real(8), value :: v
    v = v * 2
    print *, present(a), present(s), present(n), v
    if (present(a)) print *, a, is_contiguous(a)
    if (present(s)) print *, s, len(s)
    if (present(n)) print *, n
  end subroutine
  function squares(n) result(r)
    integer, allocatable :: r(:)
    r = [(i * i, i = 1, n)]
  end function
  subroutine automatic(n, m, x)
    integer :: w(n, 3, m), x(2:n, *)
    character(n) :: names(m)
    w = reshape([(i, i = 1, n * m * 3)], shape(w))
    names = 'abcdefgh'
    print *, w(n, 2, :), sum(w, dim=2), names, x(3, 2), x(:, 1)
  end subroutine
end module
program p
  use store
  integer, allocatable, target :: a(:), b(:), big(:,:,:,:,:,:,:,:,:,:,:,:,:,:,:)
  integer, pointer :: q(:,:), s, r(:)
  integer, pointer, contiguous :: c(:)
  character(:), allocatable :: text, list(:)
  integer :: stat
  allocate(a(-2:9), source=7, stat=stat)
  a(::3) = [1, 2, 3, 4]
  q(0:2, 5:8) => a
  s => q(1, 6)
  r(10:) => a(9:0:-4)
  c => a
  print *, q(:, 6), s, lbound(q), ubound(r), r, associated(s, a(2)), c(0), stat
  call move_alloc(a, b)
  print *, allocated(a), lbound(b), odd, associated(nothing)
  call show(v=1d0); call show(b(1:5:2), 'hi', 3, 2d0); call show(a, v=3d0)
  a = squares(5); a = [a, -a]
  kept = spread(a(1:3), 1, 2)
  print *, a, transpose(kept), matmul(kept, a(4:6)), a(a(1:2))
  text = 'one'; text = text // ' two'
  list = ['ab', 'cd', 'ef']
  print *, text, len(text), list(3:1:-1)(2:2)
  allocate(big(2,1,1,1,1,1,1,2,1,1,1,1,1,1,0:1)); big = 1; big(2,:,:,:,:,:,:,:,:,:,:,:,:,:,1) = 5
  print *, big, shape(big(1,:,:,:,:,:,:,:,:,:,:,:,:,:,:))
  call automatic(4, 2, b)
  do i = 1, 3
    block
      real :: t(i)
      t = i
      print *, t
    end block
  end do
  deallocate(a, b, big)
  nullify(q)
end program
