"""LaTeX adjusted so that the equation pandoc makes of it reads the same in Word and in LibreOffice."""

import re

from solver.render.sources import rewritten

_TOKEN = re.compile(
    r"\\(?:left|right|middle)(?![a-zA-Z])\s*(?:\\[a-zA-Z]+|\\.|.)|\\begin\{array\}\{[^{}]*\}"
    r"|\\text[a-z]*\{(?:\\.|[^\\{}])*\}|\\(?:sqrt|xrightarrow|xleftarrow)\[[^]]*\]|\\[a-zA-Z]+|\\.|."
)
_PAIRS = {"(": ")", "[": "]", "|": "|", r"\|": r"\|", r"\{": r"\}", r"\lVert": r"\rVert", r"\lvert": r"\rvert"}
_AS_TEXT = {r"\|": "‖", r"\lVert": "‖", r"\rVert": "‖", r"\lvert": "|", r"\rvert": "|"}
_SCOPE_STARTS = re.compile(r"\{$|\\left(?![a-zA-Z])|\\begin")
_SCOPE_ENDS = re.compile(r"\}$|\\right(?![a-zA-Z])|\\end")
_SIZE = re.compile(r"\\[bB]igg?[lrm]?")
_BARRED_ARRAY = re.compile(r"\\begin\{array\}\{([lcr]+\|[lcr|]+)\}(.*?)\\end\{array\}")
_INFIX = r"(?:[=<>/]|\\(?:approx|neq?|leq?|geq?|sim|to|cdot|times|[a-zA-Z]*arrow|implies|iff|in)(?![a-zA-Z]))"
# LibreOffice prints an error mark in place of an operator that lacks an operand.
_NO_LEFT_OPERAND = re.compile(rf"(^|(?<!\\)&|\\\\)\s*(?:\{{\}})?\s*(?={_INFIX})")
_NO_RIGHT_OPERAND = re.compile(rf"({_INFIX}|[-+])\s*(?:\{{\}})?\s*(?=$|&|\\\\|\\end)")
_NOTHING = "\\\\text{\u200b}"


def for_word(latex: str) -> str:
    source = _BARRED_ARRAY.sub(_with_bar_column, _paired(rewritten(latex, _symbol, str)))
    return _NO_RIGHT_OPERAND.sub(rf"\1 {_NOTHING}", _NO_LEFT_OPERAND.sub(rf"\1{_NOTHING}", source)).strip() or "{}"


def _symbol(token: str) -> str:
    # LibreOffice draws a bar as an acute accent.
    return "" if _SIZE.fullmatch(token) else {r"\bar": r"\overline", r"\bm": r"\boldsymbol"}.get(token, token)


def _paired(latex: str) -> str:
    """An equation is a tree, so brackets must be marked as pairs, and any bracket without a partner as text."""
    tokens = _TOKEN.findall(latex)
    scopes: list[list[int]] = [[]]
    for index, token in enumerate(tokens):
        opened = scopes[-1]
        if token in (")", "]", r"\}"):
            opened[:] = [at for at in opened if tokens[at] != "|"]  # as in {x | x > 0}
        if opened and _PAIRS[tokens[opened[-1]]] == token:
            start = opened.pop()
            tokens[start], tokens[index] = rf"\left{tokens[start]}", rf"\right{token}"
        elif token in _PAIRS:
            opened.append(index)
        elif token in ("&", r"\\"):
            opened.clear()
        elif _SCOPE_STARTS.match(token):
            scopes.append([])
        elif _SCOPE_ENDS.match(token) and len(scopes) > 1:
            scopes.pop()
    lone = {*_PAIRS, *_PAIRS.values()}
    return "".join(rf"\text{{{_AS_TEXT.get(token, token)}}}" if token in lone else token for token in tokens)


def _with_bar_column(array: re.Match[str]) -> str:
    """Word's matrices have no rules, so an augmented matrix takes its bar as a column of its own."""
    rows = []
    for row in filter(str.strip, array[2].split(r"\\")):
        cells = iter(re.split(r"(?<!\\)&", row))
        rows.append(" & ".join(r"\text{│}" if column == "|" else next(cells, "") for column in array[1]))
    return rf"\begin{{array}}{{{array[1].replace('|', 'c')}}}" + r"\\".join(rows) + r"\end{array}"
