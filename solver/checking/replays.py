"""Working a problem again as the author of a key may have: by another convention, with a slip, or rounding."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain, combinations, islice, zip_longest
from typing import Any

from solver import kinds
from solver.checking.compare import compare
from solver.checking.entries import Entry, Given, value_of
from solver.checking.findings import Case, Rows, rows_of
from solver.core import numbers
from solver.core.kind import fields_of
from solver.core.numbers import Number
from solver.core.style import parts, rounded
from solver.core.work import Work
from solver.problem import Problem

Options = tuple[tuple[str, Any], ...]
Swaps = dict[complex, Number]
_COMPARED = 500  # entries of a long table
_USUAL_PLACES = (2, 3, 4)
_USUAL_FIGURES = (3, 4)


def fits(name: str, key: Mapping[str, Given], work: Work | None) -> bool:
    # A wrong turning can lead anywhere, such as to a matrix of another shape or the root of a negative number.
    with suppress(Exception):
        return work is not None and compare(Case(name, key, work, explain=False)).passes
    return False


def _same(x: Any, y: Any) -> bool:
    return Entry(x).admits(y) if isinstance(x, Number) and isinstance(y, Number) else bool(x == y)


def shorten(x: Number, places: int, significant: bool = False) -> Number:
    if not numbers.is_constant(x):
        return x
    real, *imaginary = (
        rounded(part, places - 1 - numbers.exponent(part) if significant and part else places) for part in parts(x)
    )
    return real + imaginary[0] * numbers.I if imaginary else real


def swaps(ours: Rows, theirs: Rows) -> Swaps:
    """Which of our values to replace, and by what. A vector may be used with either sign."""
    found: Swaps = {}
    for row, typed in zip(ours, theirs, strict=False):
        for x, entry in zip(row, typed, strict=False):
            value = value_of(entry)
            if isinstance(x, Number) and isinstance(value, Number) and value != x:
                with suppress(OverflowError):
                    found |= {complex(x): value} | ({} if isinstance(x, Fraction) else {-complex(x): -value})
    return found


@dataclass(frozen=True)
class Replays:
    """Those that do not depend on a key are kept, so that a whole class shares them."""

    problem: Problem

    @cached_property
    def right(self) -> Work:
        return self.problem.work()

    @cached_property
    def _done(self) -> dict[Hashable, Work | None]:
        return {}

    def _run(self, label: Hashable, rounding: Callable[[Number], Number] | None, **changes: Any) -> Work | None:
        if label is None or label not in self._done:
            self._done[label] = None
            with suppress(Exception):
                self._done[label] = self.problem.work(rounding=rounding, **changes)
        return self._done[label]

    def slipping(self, slips: frozenset[str]) -> Work | None:
        return self._run(slips, None, slips=slips) if slips else self.right

    def under(self, options: Options) -> Work | None:
        # Rounding that changes nothing spares the checks of a solution that will not be printed.
        return self._run(options, lambda x: x, **dict(options))

    def swapping(self, values: Swaps, label: Hashable = None) -> Work | None:
        return self._run(label, lambda x: values.get(complex(x), x) if numbers.is_constant(x) else x)

    def altered(self, work: Work | None, name: str) -> int:
        """How many entries of an answer this working changes."""
        with suppress(Exception):
            assert work is not None
            ours, theirs = (chain(*rows_of(each.answers[name].value)) for each in (self.right, work))
            return sum(not _same(x, y) for x, y in islice(zip_longest(ours, theirs), _COMPARED))
        return 0

    def conventions(self, names: Sequence[str]) -> list[Options]:
        """Each other choice that bears on these answers, and then their combinations."""
        inputs = self.problem.inputs
        changes = [
            (option, choice)
            for option, field in fields_of(kinds.find(self.problem.kind).inputs).items()
            for choice in field.choices or (False, True)
            if field.convention and choice != getattr(inputs, option)
        ]
        active = [change for change in changes if any(self.altered(self.under((change,)), n) for n in names)]
        unset = [change for change in changes if getattr(inputs, change[0]) is None]
        # An unset option follows another, so each of the two may matter only beside the other.
        if set(active).isdisjoint(unset):
            changes = active and [change for change in changes if change in active or change in unset]
        sets = (each for count in range(1, 4) for each in combinations(changes, count))
        return [each for each in sets if len(dict(each)) == len(each)]

    def earlier(self, name: str) -> list[str]:
        """The answers that the working reaches before this one, in order."""
        work = self.right
        order = sorted(work.answers, key=lambda each: work.number_of(work.answers[each].step) or 0)
        return order[: order.index(name)]

    def forks_before(self, name: str) -> list[str]:
        work = self.right
        last = work.number_of(work.answers[name].step) or len(work.steps)
        # An answer may be put down to a step before the one that finishes it.
        return [slip for slip, step in work.forks.items() if (work.number_of(step) or 0) <= last + 1]

    def roundings(self, stages: Sequence[str], typed_places: int) -> Iterator[tuple[dict[str, Any], Work | None]]:
        """Every line rounded, and then one earlier answer alone, each with a description."""
        usual = sorted({*_USUAL_PLACES, *(places for places in (typed_places, typed_places + 1) if places > 0)})
        for digits, significant in [(each, False) for each in usual] + [(each, True) for each in _USUAL_FIGURES]:
            yield {"digits": digits, "significant": significant, "stage": None}, self._rounding(digits, significant)
        for stage in stages:
            result = self.right.answers[stage]
            for digits in usual if not callable(result.given) and isinstance(result.value, list) else ():
                ours = [[x for x in row if isinstance(x, Number)] for row in rows_of(result.value)]
                if values := swaps(ours, [[shorten(x, digits) for x in row] for row in ours]):
                    yield (
                        {"digits": digits, "significant": False, "stage": stage},
                        self.swapping(values, (stage, digits)),
                    )

    def _rounding(self, digits: int, significant: bool) -> Work | None:
        return self._run((digits, significant), lambda x: shorten(x, digits, significant))
