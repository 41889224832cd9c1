"""High powers of a matrix, exact while that is of any use."""

from fractions import Fraction
from math import lcm

from solver.core import numbers
from solver.core.errors import InputError
from solver.core.matrix import Matrix
from solver.core.numbers.surd import surd_parts

_MOST_BITS = 20_000  # of one exact entry: a power is then kept to certain digits
_MOST_TERMS = 4
_MOST_DIGITS = 20_000


def power(matrix: Matrix, k: int) -> Matrix:
    """By repeated squaring. Entries too long to hold exactly become balls."""
    if k < 2:
        return matrix**k
    half = _tamed(power(matrix, k // 2))
    return half @ half @ matrix if k % 2 else half @ half


def _tamed(matrix: Matrix) -> Matrix:
    if all(isinstance(x, Fraction | numbers.Surd) for x in matrix.entries):
        parts = [surd_parts(x) for x in matrix.entries]
        longest = max(lcm(*(d for _, d in parts)), *(abs(c) for terms, _ in parts for c in terms.values()))
        if 2 * longest.bit_length() < _MOST_BITS and all(len(terms) <= _MOST_TERMS for terms, _ in parts):
            return matrix
    elif len(matrix.rows) < 5 and all(map(numbers.is_exact, matrix.entries)):
        return matrix
    balls = matrix.map(lambda x: numbers.to_ball(x) if x else 0)
    if any(2 * abs(numbers.exponent(abs(x))) > _MOST_DIGITS for x in balls.entries if x):
        raise InputError(f"this power has entries past the limit of {_MOST_DIGITS:,} digits", "Ask for a lower one.")
    return balls
