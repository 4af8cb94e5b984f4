! Elemental intrinsics, powers and complex arithmetic, on values that are unknown while compiling.
program p
  use ieee_arithmetic
  call reals(0.625, 1.75d0, 0.375_10, 3, -2_8)
  call complexes((1.5, -2.0), (0.25d0, 3d0), (1.0_10, 2.0_10), 3)
  call integers(-37, 5_1, 1234567890123_8, 3_2, 7_16)
contains
  subroutine reals(x, d, e, n, k)
    real(8) :: d
    real(10) :: e
    integer(8) :: k
    print *, sin(x), cos(x), tan(x), asin(x), acos(x), atan(x), atan2(x, 2.0), sinh(d), cosh(d), tanh(d)
    print *, asinh(x), acosh(d), atanh(x), erf(x), erfc(d), gamma(d), log_gamma(x), bessel_j0(d), hypot(x, x)
    print *, exp(d), log(x), log10(d), sqrt(d), erf(d), asinh(d), sind(x), erfc_scaled(d), acospi(x)
    print *, x**n, d**n, d**k, x**k, e**n, (-d)**k, x**x, d**2, 2**x, 0.5**(n * 9), (d / 1.7d0)**(k * 17)
    print *, aint(d), anint(d), nint(d), nint(x, 8), ceiling(x), floor(-x), mod(d, 0.5d0), modulo(-x, 0.5), dim(x, 0.5)
    print *, sign(x, -1.0), abs(-e), max(x, 0.7), min(d, 1d0), fraction(d), exponent(d), spacing(x), nearest(x, 1.0)
    print *, scale(x, n), real(x, 2), real(e, 4), int(d * 1d20), int(-d * 1d3, 1), dprod(x, x)
    print *, ieee_is_nan(x), ieee_is_finite(d), ieee_value(x, ieee_positive_inf), ieee_class(x) == ieee_positive_normal
    print *, (x + d) + e, merge(x, -x, x > d), norm2([x, x]), ieee_fma(x, x, x), ieee_copy_sign(d, -x), isnan(x)
  end subroutine
  subroutine complexes(a, b, c, n)
    complex :: a
    complex(8) :: b
    complex(10) :: c
    print *, a + b, a - b, a * a, a / b, -a, conjg(b), c * c, c / a, a == b, a /= a, aimag(c), cmplx(b)
    print *, abs(a), sqrt(b), exp(a), log(b), sin(a), cos(b), tanh(a), a**n, b**b, a**2, a**0.5, b**(-n), (a + a) * a
    print *, sum([a, a]), dot_product([b, b], [b, b]), real(a, 8), int(b), cmplx(n, kind=8), product([a, a])
  end subroutine
  subroutine integers(i, b, k, h, w)
    integer(1) :: b
    integer(2) :: h
    integer(8) :: k
    integer(16) :: w
    print *, i**3, i**b, b**b, h**h, k**(-h), (-1)**i, 1**i, 2**i, i**(i - i), w * w, 2_8**(-i)
    print *, abs(i), mod(i, 5), modulo(i, 5), sign(3, i), dim(i, -50), k / i, max(i, 2), min(k, 9_8)
    print *, iand(i, 15), ior(i, 2), ieor(i, 9), not(b), ishft(i, -3), shifta(i, 2), ishftc(i, 5), ibits(k, 3, 9)
    print *, popcnt(i), poppar(k), leadz(h), trailz(k), btest(i, 2), ibset(h, 4), maskl(b), dshiftl(i, i, 4), bge(i, 1)
    print *, int(k, 2), real(k), real(w, 8), achar(i + 100), logical(i < 0, 1), logical(i > 0, 8) .or. logical(b > 0, 2)
  end subroutine
end program
