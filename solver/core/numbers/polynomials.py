"""Factors and roots of polynomials, which are lists of coefficients with the highest power first."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from flint import acb_poly

from solver.core.errors import InputError
from solver.core.numbers.algebraic import generator_roots
from solver.core.numbers.base import BITS, Number, Operand, ball, evaluate, is_exact, precision, to_ball, to_number
from solver.core.numbers.forms import from_sympy, to_sympy
from solver.core.numbers.nested import sqrt
from solver.core.numbers.surd import Surd, imag_part, radical_in, real_part
from solver.core.numbers.symbolic import (
    Polynomial,
    Symbolic,
    add,
    common_factor,
    divide,
    from_flint,
    make_monic,
    multiply,
    to_flint,
)

_MOST_NORM_DEGREE = 100


def factorise(coefficients: Sequence[Operand]) -> list[tuple[Polynomial, int]]:
    """Monic factors with their multiplicities, lowest degree first. No two share a root, and none repeats one."""
    p = make_monic(add([to_number(c) for c in coefficients], []))
    if rational := to_flint(p):
        factors = [(from_flint(factor), power) for factor, power in rational.factor(monic=True)[1]]
    else:
        factors = [(factor, power) for part, power in _square_free(p) for factor in _split(part)]
    return sorted(factors, key=lambda pair: (len(pair[0]), [complex(to_ball(c)).real for c in pair[0]]))


def _square_free(p: Polynomial) -> Iterator[tuple[Polynomial, int]]:
    """The part of p whose roots are simple, then double, and so on."""
    repeated = common_factor(p, [c * (len(p) - 1 - k) for k, c in enumerate(p[:-1])])
    distinct = divide(p, repeated)[0]
    for power in range(1, len(p)):
        deeper = common_factor(distinct, repeated)
        if len(deeper) < len(distinct):
            yield divide(distinct, deeper)[0], power
        distinct, repeated = deeper, divide(repeated, deeper)[0]


def _split(p: Polynomial) -> list[Polynomial]:
    """The factors that a square-free p shares with those of a multiple that is easier to factorise."""
    factors = []
    for candidate in _factors_with_pi(p) if any(isinstance(c, Symbolic) for c in p) else _factors_of_norm(p):
        if len(factor := common_factor(p, candidate)) > 1 and all(map(is_exact, factor)):
            factors.append(factor)
            p = divide(p, factor)[0]
    return [*factors, p] if len(p) > 1 else factors


def _factors_of_norm(p: Polynomial) -> list[Polynomial]:
    """The product of p's conjugates is rational."""
    while radical := radical_in(r for c in p if isinstance(c, Surd) for r in c.terms):
        if len(p) > _MOST_NORM_DEGREE // 2 or not all(isinstance(c, (Fraction, Surd)) for c in p):
            return []
        p = multiply(p, [c.flipped(radical) if isinstance(c, Surd) else c for c in p])
    norm = to_flint(p)
    return [from_flint(factor) for factor, _ in norm.factor(monic=True)[1]] if norm else []


def _factors_with_pi(p: Polynomial) -> list[Polynomial]:
    import sympy

    if not all(map(is_exact, p)):
        return []
    x = sympy.Dummy()
    numerator = sympy.together(sum(to_sympy(c) * x**k for k, c in enumerate(reversed(p)))).as_numer_denom()[0]
    factors = sympy.Poly(numerator).factor_list()[1]
    return [[from_sympy(c) for c in sympy.Poly(factor.as_expr(), x).all_coeffs()] for factor, _ in factors]


def roots(factor: Sequence[Operand]) -> list[Number]:
    """The roots of one factor from `factorise`, descending by real part and then by imaginary part."""
    p = make_monic([to_number(c) for c in factor])
    if len(p) == 2:
        return [-p[1]]
    if len(p) == 3:
        middle = -p[1] / 2
        offset = sqrt(middle * middle - p[2])  # a principal root points right or straight up
        return [middle + offset, middle - offset]
    found = generator_roots(rational) if (rational := to_flint(p)) else _approximate_roots(p)
    return sorted(found, key=lambda x: (real_part(to_ball(x)), imag_part(to_ball(x))), reverse=True)


def _approximate_roots(p: Polynomial) -> list[Number]:
    exact = all(map(is_exact, p))
    with precision(4 * BITS):
        polynomial = acb_poly([evaluate(c) if exact else to_ball(c).value for c in reversed(p)])
        tolerance = (polynomial.root_bound() / 2 ** (BITS if exact else BITS // 2)).mid()
        try:
            return [ball(root) for root in polynomial.roots(tol=tolerance, maxprec=8 * BITS)]  # type: ignore[arg-type]
        except ValueError:
            raise InputError("the roots lie too close together to be told apart", "Use simpler entries.") from None
