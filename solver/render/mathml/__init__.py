"""Formulas: from LaTeX to MathML, to Unicode text, and to glyphs placed on a page."""

from solver.render.mathml.breaks import pieces
from solver.render.mathml.convert import to_mathml

__all__ = ["pieces", "to_mathml"]
