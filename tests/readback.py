"""A calculator for printed LaTeX. It shares no code with the solver, so it can judge whether a line is true."""

import re
from itertools import pairwise

import mpmath

mp = mpmath.mp.clone()
mp.dps = 400

TOKEN = re.compile(r"\\(?:begin|end)\{array\}(?:\{[lcr|]+\})?|\\operatorname\{tr\}|\\[a-zA-Z]+|\\.|\d+\.?\d*|\S")
RELATIONS = ("=", r"\approx", "<", ">", r"\le", r"\ge")
IGNORED = (r"\left", r"\right", r"\ ", r"\,", r"\boxed", r"\displaystyle")
CLOSERS = {"{": "}", "(": ")", "[": "]", r"\lvert": r"\rvert", r"\lVert": r"\rVert"}
CONSTANTS = {"i": mp.j, r"\pi": mp.pi, r"\lambda": mp.mpf("0.7390851332")}
PLAIN = re.compile(r"(-?\d+\.?\d*)(?: \\times 10\^\{(-?\d+)\})?(\\%)?")


class Unreadable(Exception):
    """The formula holds names or dots, so a calculator cannot evaluate it."""


def is_matrix(value):
    return isinstance(value, mp.matrix)


class Reader:
    def __init__(self, latex):
        self.tokens = [token for token in TOKEN.findall(latex) if token not in IGNORED]

    def peek(self):
        return self.tokens[0] if self.tokens else ""

    def take(self, *wanted):
        if not self.tokens or (wanted and self.peek() not in wanted):
            raise Unreadable
        return self.tokens.pop(0)

    def sum(self):
        value = self.take() and -self.product() if self.peek() == "-" else self.product()
        while self.peek() in ("+", "-"):
            sign, other = self.take(), self.product()
            if is_matrix(value) != is_matrix(other):
                raise Unreadable
            value = value + other if sign == "+" else value - other
        return value

    def product(self):
        value = self.power()
        while self.peek() not in ("", "+", "-", ",", "&", "\\\\", r"\end{array}", *CLOSERS.values()):
            dotted = self.peek() in (r"\cdot", r"\times") and self.take()
            other = self.power()
            inner = dotted and is_matrix(value) and is_matrix(other) and value.cols == other.cols == 1
            value = (value.T * other)[0] if inner else value * other
            if is_matrix(value) and value.rows == value.cols == 1 and is_matrix(other) and other.rows > 1:
                value = value[0]
        return value

    def power(self):
        value = self.atom()
        if self.peek() == r"\%":
            return self.take() and value / 100
        if self.peek() != "^":
            return value
        self.take()
        for spelling, attribute in ((["{", r"\mathsf", "{", "T", "}", "}"], "T"), (["{", "*", "}"], "H")):
            if self.tokens[: len(spelling)] == spelling:
                del self.tokens[: len(spelling)]
                return getattr(value, attribute)
        return value ** int(self.atom())

    def atom(self):
        token = self.take()
        if token[0].isdigit():
            return mp.mpf(token)
        if token in CONSTANTS:
            return CONSTANTS[token]
        if token == r"\frac":
            return self.atom() / self.atom()
        if token == r"\sqrt":
            return mp.sqrt(self.atom())
        if token == r"\det":
            return determinant(self.atom())
        if token == r"\operatorname{tr}":
            matrix = self.atom()
            return mp.fsum(matrix[k, k] for k in range(matrix.rows))
        if token in ("[", "|") and self.peek().startswith(r"\begin"):
            matrix = self.array()
            return determinant(matrix) if self.take("]", "|") == "|" else matrix
        if token not in CLOSERS:
            raise Unreadable
        items = [self.sum()]
        while self.peek() == ",":
            items.append(self.take() and self.sum())
        self.take(CLOSERS[token])
        if token in (r"\lvert", r"\lVert"):
            return mp.norm(items[0]) if is_matrix(items[0]) else abs(items[0])
        return mp.matrix(items) if len(items) > 1 else items[0]

    def array(self):
        self.take()
        rows = [[self.sum()]]
        while (token := self.take("&", "\\\\", r"\end{array}")) != r"\end{array}":
            rows += [[]] * (token != "&")
            rows[-1].append(self.sum())
        return mp.matrix(rows)


def determinant(matrix):
    try:
        return mp.det(matrix)
    except TypeError:  # mpmath's way of meeting a column of zeros
        return mp.mpf(0)


def evaluate(latex):
    """The entries of a printed value, or None if it cannot be evaluated."""
    reader = Reader(latex)
    try:
        value = reader.sum()
    except Unreadable:
        return None
    return None if reader.tokens else list(value) if is_matrix(value) else [value]


def split(latex, separators):
    """The parts of a formula, with the separators that stand outside every bracket between them."""
    parts, depth, start = [], 0, 0
    for match in TOKEN.finditer(latex):
        token = match[0]
        depth += (token in "{([" or token.startswith(r"\begin")) - (token in "})]" or token.startswith(r"\end"))
        if depth == 0 and token in separators:
            parts += [latex[start : match.start()].strip(" ,"), token]
            start = match.end()
    return [*parts, latex[start:].strip(" ,")]


def half_unit(latex, digits):
    """Half a unit in the last place of each entry. An entry that lost its trailing zeros is held to `digits`."""
    body = re.sub(r"\\(left|right).|\\begin\{array\}\{.*?\}|\\end\{array\}|[()]", "", latex)
    units = []
    for cell in re.split(r"&|\\\\|,", body):
        found = []
        for number, power, percent in PLAIN.findall(cell) or [("0", "", "")]:
            places = len(number.partition(".")[2])
            places = places - int(power or 0) + 2 * bool(percent) if power or percent else max(places, digits)
            found.append(mp.mpf(10) ** -places / 2)
        units.append(max(found))
    return units


def check_line(latex, digits=6):
    """Assert that each link between two numeric members is true, and return how many there were."""
    links = 0
    for chain in split(latex, (r"\quad", r"\Rightarrow", r"\xrightarrow"))[::2]:
        parts = split(chain, RELATIONS)
        members = [(text, evaluate(text)) for text in parts[::2]]
        for relation, ((before, left), (after, right)) in zip(parts[1::2], pairwise(members), strict=True):
            # An equation to be solved is not true of every λ.
            if left is None or right is None or (r"\lambda" in before) != (r"\lambda" in after) or before == r"\lambda":
                continue
            assert len(left) == len(right), f"{before} and {after} differ in shape"
            gaps = [a - b for a, b in zip(left, right, strict=True)]
            equal = all(abs(gap) <= 1e-300 * max(map(abs, left + right + [1])) for gap in gaps)
            if relation == "=":
                assert equal, f"{before} is not exactly {after}"
            elif relation == r"\approx":
                assert not equal, f"{before} is exactly {after}"
                for gap, unit in zip(gaps, half_unit(after, digits), strict=r"\lambda" not in after):
                    assert max(abs(gap.real), abs(gap.imag)) <= unit * 1.000001, (
                        f"{after} does not follow from {before}"
                    )
            else:
                sign = 0 if equal else mp.sign(gaps[0])
                assert sign in {"<": [-1], ">": [1], r"\le": [-1, 0], r"\ge": [0, 1]}[relation], chain
            links += 1
    return links
