"""What a kind of problem declares. Help, forms, checking and generation all follow from this."""

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import MISSING, dataclass
from enum import Enum, auto
from random import Random
from typing import Any, Literal

from solver.core import limits

FieldType = Literal[
    "data", "matrix", "vector", "flag", "choice", "count", "count_or_share", "text", "column", "columns", "factors"
]


@dataclass(frozen=True)
class Field:
    """One input of a problem, or one option of a generator."""

    type: FieldType
    help: str
    default: Any = MISSING
    choices: tuple[str, ...] = ()
    synonyms: Mapping[str, str] = dataclasses.field(default_factory=dict)  # other words for the choices
    least: int = 0
    most: int = limits.MATRIX_SIZE  # bounds a count, or the size of a matrix or vector
    convention: bool = False  # books differ on it, so a key may follow another choice

    @property
    def required(self) -> bool:
        return self.default is MISSING


def field(type: FieldType, help: str, default: Any = MISSING, **details: Any) -> Any:
    """Declare a member of a frozen, keyword-only dataclass as an input."""
    return dataclasses.field(default=default, metadata={"field": Field(type, help, default, **details)})


def choice(*choices: str, help: str, convention: bool = False, **synonyms: str) -> Any:
    """An input that is one of a few words, the first by default."""
    return field("choice", help, choices[0], choices=choices, convention=convention, synonyms=synonyms)


def fields_of(declaration: type) -> dict[str, Field]:
    return {member.name: member.metadata["field"] for member in dataclasses.fields(declaration)}


class Compare(Enum):
    """In what sense a typed answer must agree with ours."""

    ENTRIES = auto()  # a number, vector or matrix, entry by entry; perhaps context: `family`, `null_space`
    TRUTH = auto()
    SPAN = auto()  # any basis of the same space
    SOLUTION = auto()  # any solution, or the whole set; context: `null_space`, and perhaps `non_negative`
    EIGENVALUES = auto()  # all of them, in any order
    EIGENVECTORS = auto()  # any scale, and any basis of an eigenspace; context: `eigenvalues`

    # One item a component. A key may stop early.
    SPECTRUM = auto()  # the largest few, in any order; zeros may follow up to the context `most`
    LEADING = auto()  # numbers, in the order of the components or of the key's spectrum
    RUNNING = auto()  # numbers, in the order of the components
    DIRECTIONS = auto()  # vectors of any scale; context: `eigenvalues`
    SIGNED_VECTORS = auto()  # vectors, each up to sign
    SIGNED_COLUMNS = auto()  # columns, each up to sign; a vector holds the last component alone

    # Factors, named by their usual letters and judged together.
    DIAGONALIZATION = auto()  # p and d; context: `orthogonal`
    LU = auto()  # p, l and u; context: `matrix`
    QR = auto()  # q and r; context: `matrix`
    SVD = auto()  # u and v


@dataclass(frozen=True)
class Answer:
    help: str
    compare: Compare = Compare.ENTRIES


@dataclass(frozen=True, kw_only=True)
class Draw:
    """The options of a generator. Kinds extend it."""

    nice: bool = field("flag", "numbers that suit working by hand; false draws realistic decimals", True)


@dataclass(frozen=True, kw_only=True)
class Kind:
    summary: str
    inputs: type  # a dataclass of fields, which `solve` receives filled in
    answers: Mapping[str, Answer]
    solve: Callable[[Any, Any], None]  # (work, inputs)
    draw: type[Draw]
    generate: Callable[[Random, Any], dict[str, Any]]  # (random, draw) to the fields of a problem file
    asks: tuple[str, ...]  # the answers that the question asks for, in order: what a short key lists
