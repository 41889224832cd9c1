"""The row operations: what each does to a matrix, and how it is named on an arrow."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from solver.core.formulas import combination, unknown
from solver.core.lines import pen_for
from solver.core.matrix import Matrix
from solver.core.notation import Shape
from solver.core.numbers import Number, is_exact
from solver.core.style import Pen, Style, terminating_places
from solver.core.terms import Literal, Term

_ZERO, _ONE = Fraction(0), Fraction(1)
_WIDEST_REPEATED = 40  # in digits: a wider matrix is not printed again before its arrow
_EASY = 100  # decimal input is worked in fractions only while their parts stay below this


def _row(i: int) -> Term:
    return unknown(f"R_{i + 1}" if i < 9 else f"R_{{{i + 1}}}")


@dataclass(frozen=True)
class Swap:
    row: int
    other: int

    def apply(self, rows: list[Sequence[Number]]) -> None:
        rows[self.row], rows[self.other] = rows[self.other], rows[self.row]

    def term(self, fractions: bool) -> Term:
        return _row(self.other)


@dataclass(frozen=True)
class Divide:
    row: int
    divisor: Number

    def apply(self, rows: list[Sequence[Number]]) -> None:
        scale = 1 / self.divisor
        rows[self.row] = [_ONE if x is self.divisor else x * scale for x in rows[self.row]]

    def term(self, fractions: bool) -> Term:
        """Dividing by 2.7 is written so, because a rounded reciprocal would lose digits."""
        scale = 1 / self.divisor
        if isinstance(scale, Fraction) and (fractions or scale.denominator == 1):
            return combination([(scale, _row(self.row))])
        return _row(self.row) / self.divisor


@dataclass(frozen=True)
class Subtract:
    """The row becomes `keep` times itself, less `multiplier` times the other."""

    row: int
    other: int
    multiplier: Number
    keep: Number = _ONE
    clears: int | None = None  # the column where this leaves a zero, which is then exact even among balls

    def apply(self, rows: list[Sequence[Number]]) -> None:
        own = rows[self.row] if self.keep == 1 else [self.keep * x for x in rows[self.row]]
        rows[self.row] = [
            _ZERO if j == self.clears else x - self.multiplier * y if y else x
            for j, (x, y) in enumerate(zip(own, rows[self.other], strict=True))
        ]

    def term(self, fractions: bool) -> Term:
        return combination([(self.keep, _row(self.row)), (-self.multiplier, _row(self.other))])


Operation = Swap | Divide | Subtract


def applied(operations: Sequence[Operation], matrix: Matrix) -> Matrix:
    rows: list[Sequence[Number]] = list(matrix.rows)
    for operation in operations:
        operation.apply(rows)
    return Matrix(rows)


def _pen(style: Style, terms: Sequence[Term]) -> Pen:
    """All fractions or all decimals."""
    pen = pen_for(style, terms)
    shown = [x for term in terms for leaf in term.leaves() if isinstance(leaf, Literal) for x in leaf.shown()]
    rational = [x for x in shown if isinstance(x, Fraction)]
    if style.fractions or not pen.exact or all(terminating_places(x) is not None for x in rational):
        return pen
    if style.numbers == "exact" or all(x.denominator < _EASY for x in rational):
        return Pen(replace(style, fractions=True), exact=True)
    return Pen(style)


@dataclass(frozen=True)
class Arrows:
    """A matrix, then an arrow and a matrix for each group of operations. The line says so if anything is rounded."""

    start: Literal
    moves: Sequence[tuple[Sequence[Operation], Literal]]
    repeat_start: bool

    def latex(self, style: Style) -> str:
        rounded = False

        def written(terms: Sequence[Term]) -> list[tuple[str, int]]:
            nonlocal rounded
            pen = _pen(style, terms)
            shown = (x for term in terms for leaf in term.leaves() if isinstance(leaf, Literal) for x in leaf.shown())
            rounded = rounded or any(not is_exact(x) or pen.read(x) != x for x in shown)
            return [(each.latex, each.width) for each in (term.write(pen) for term in terms)]

        [(start, width)] = written([self.start])
        parts = [start] if self.repeat_start and width <= _WIDEST_REPEATED else []
        for operations, after in self.moves:
            terms = [operation.term(True) for operation in operations]
            pen = _pen(style, terms)
            if not (pen.exact and pen.style.fractions and style.numbers != "decimal"):
                terms = [operation.term(False) for operation in operations]
            labels = r" \\ ".join(
                rf"{_row(operation.row).write(pen).latex} \left{'right' * isinstance(operation, Swap)}arrow {latex}"
                for operation, (latex, _) in zip(operations, written(terms), strict=True)
            )
            label = rf"\substack{{{labels}}}" if len(operations) > 1 else labels
            parts += [rf"\xrightarrow{{{label}}}", written([after])[0][0]]
        return " ".join(parts) + (r" \quad \text{(shown rounded)}" if rounded else "")


def marked(matrix: Matrix, bar: int | None, *boxed: tuple[int, int]) -> Literal:
    return Literal(matrix, Shape(bar=bar, boxed=boxed))
