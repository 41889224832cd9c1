"""About how wide TeX will set a formula. It errs on the wide side, and is far quicker than laying it out."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import zip_longest

from solver.render.figures.labels import ems

_TOKEN = re.compile(r"[\d.]+|\\(?:begin\{array\}|begin|end|text[a-z]{0,2})\{(?:\\.|[^{}])*\}|\\[a-zA-Z]+|\\.|\S")
_ENDS = {"}", "&", r"\\"}
_WIDTHS = {
    f"\\{name}" if len(name) > 1 and name.isalpha() else name: width
    for width, names in {
        0.0: r"mathbf mathsf mathrm mathbb mathcal boldsymbol bar hat tilde vec overline underline substack hline \!",
        0.2: r"left right bigl bigr \,",
        0.45: r"( ) [ ] | , ; : \; \: ~",
        0.6: r"a b c d e f g h i j k l n o p q r s t u v x y z lambda mu sigma operatorname",
        0.8: r"cdot boxed",
        1.0: r"quad sqrt",
        1.23: r"+ - pm mp times div",
        1.35: r"= < > approx ne neq le leq ge geq sim ldots cdots",
        1.7: r"sum prod int det sin cos tan log exp lim dim ker to rightarrow Rightarrow",
        2.3: r"qquad max min longrightarrow Longrightarrow implies iff",
    }.items()
    for name in names.split()
} | {"\\ ": 0.35}
_STACKED = {r"\frac", r"\dfrac", r"\tfrac", r"\binom", r"\overset", r"\underset"}


@lru_cache(maxsize=1024)
def rough_width(latex: str) -> float:
    """In ems."""
    return _grid(iter(_TOKEN.findall(latex)))


def _grid(tokens: Iterator[str], gap: float = 0.0) -> float:
    """The width of a group or an environment, which may hold rows and columns."""
    rows: list[list[float]] = [[]]
    end = "&"
    while end in ("&", r"\\"):
        width, end = _row(tokens)
        rows[-1].append(width)
        rows += [[]] * (end == r"\\")
    return sum(gap + max(column) for column in zip_longest(*rows, fillvalue=0.0))


def _row(tokens: Iterator[str]) -> tuple[float, str]:
    """The width up to the end of a group or a cell, and the token that ended it."""
    total, opening = 0.0, True
    for token in tokens:
        if token in _ENDS or token.startswith(r"\end{"):
            return total, token
        total += 0.8 if opening and token == "-" else _width(token, tokens)
        opening = token in ("(", "=", r"\approx")
    return total, ""


def _width(token: str, tokens: Iterator[str]) -> float:
    if token in _WIDTHS:
        return _WIDTHS[token]
    if token[:1].isdigit() or token[:1] == ".":
        return 0.5 * len(token) - 0.22 * token.count(".")
    if token == "{":
        return _grid(tokens)
    if token in ("^", "_"):
        return 0.05 + 0.8 * _width(next(tokens, ""), tokens)
    if token in (r"\xrightarrow", r"\xleftarrow"):
        return 1.5 + 0.8 * _width(next(tokens, ""), tokens)
    if token in _STACKED:
        return 0.25 + max(_width(next(tokens, ""), tokens), _width(next(tokens, ""), tokens))
    if token.startswith(r"\begin{"):
        return 1.0 + _grid(tokens, gap=1.0)
    return 1.1 * ems(token.partition("{")[2][:-1]) if token.startswith(r"\text") else 0.9
