"""Tables as people type and save them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from solver.core.dataset import Dataset
from solver.core.errors import InputError


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes


def read_dataset(
    data: Any,
    *,
    base: Path | None = None,
    columns: Sequence[str | int] | None = None,
    exclude: Sequence[str | int] | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    observations: str = "rows",
    skip: int | None = None,
    required: Sequence[str | int] = (),
) -> Dataset:
    if not isinstance(data, list | tuple):
        raise InputError("this is not a list of rows", "Type the data as [[1, 2], [3, 4]].")
    rows = [[Fraction(str(cell)) for cell in row] for row in data]
    dataset = Dataset.of(rows, [str(name) for name in columns or ()])
    left_out = {dataset.index(name) for name in exclude or ()}
    kept = dataset.select(j for j in range(dataset.p) if j not in left_out)
    return replace(kept, unused=tuple(dataset.names[j] for j in sorted(left_out)))
