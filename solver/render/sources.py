"""Shared by the formats that hand LaTeX maths on to another program."""

import re
from collections.abc import Callable

from solver.render.mathml import to_mathml
from solver.render.text import printable

_BRACED = r"(?:\\.|[^\\{}]|\{(?:\\.|[^\\{}])*\})*"
_TOKEN = re.compile(
    rf"(\\text(?:rm|it|bf|sf|tt)?)\{{({_BRACED})\}}|(\\begin\{{array\}}\{{[^{{}}]*\}})"
    rf"|\\operatorname\{{[a-zA-Z]+\}}|\\[a-zA-Z]+|\\.|[^\x00-\x7f]+|[#*<>|_]"
)
_COMMENT = re.compile(r"(\\.)|%.*")
_BLANK_LINES = re.compile(r"\n{3,}")


def rewritten(latex: str, symbol: Callable[[str], str], text: Callable[[str], str]) -> str:
    """The formula on one line, with each command or unusual sign, and the contents of each `\\text`, replaced."""
    to_mathml(latex)  # Only maths passes, so no author's `\input` reaches TeX.
    line = printable(_COMMENT.sub(r"\1", latex) if "%" in latex else latex)
    line = _TOKEN.sub(lambda m: f"{m[1]}{{{text(m[2])}}}" if m[1] else m[3] or symbol(m[0]), line).strip()
    # TeX reads ^^5c as a backslash, and a last `\ ` has just lost its space.
    return line.replace("^^", "^{}^") + " {}" * ((len(line) - len(line.rstrip("\\"))) % 2)


def tidied(source: str) -> str:
    return _BLANK_LINES.sub("\n\n", source).strip() + "\n"
