"""How SymPy's CRootOf names a root, found without SymPy's slow isolation."""

from solver.core.numbers.algebraic import Root, isolate
from solver.core.numbers.base import BITS


def sympy_root(root: Root) -> tuple[int, list[int], int]:
    """The scale, the coefficients from the constant up, and the index, of scale × CRootOf(polynomial, index)."""
    balls = isolate(root.coefficients, BITS)
    order = sorted(
        range(len(balls)),
        key=lambda k: (
            not balls[k].imag.is_zero(),
            float(balls[k].real),
            abs(float(balls[k].imag)),
            float(balls[k].imag),
        ),
    )
    return 1, list(root.coefficients), order.index(root.index)
