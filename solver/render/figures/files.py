"""Figures kept as files beside a LaTeX or Markdown source."""

import re
from collections.abc import Callable
from hashlib import sha256

from markupsafe import Markup

from solver.render.document import Figure


class FigureFiles:
    def __init__(self, stem: str, suffix: str, paint: Callable[[Figure], bytes]) -> None:
        # The name must need no escaping in a link or in LaTeX, yet two stems must never share one.
        safe = re.sub(r"[^A-Za-z0-9_-]+", "-", stem).strip("-")
        self._stem = stem if safe == stem else f"{safe}-{sha256(ascii(stem).encode()).hexdigest()[:6]}".lstrip("-")
        self._suffix, self._paint = suffix, paint
        self.files: dict[str, bytes] = {}

    def add(self, figure: Figure) -> Markup:
        """Paint the figure, and give the name of its file."""
        name = f"{self._stem}-figure-{len(self.files) + 1}.{self._suffix}"
        self.files[name] = self._paint(figure)
        return Markup(name)
