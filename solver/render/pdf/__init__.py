"""PDF through WeasyPrint, which has no MathML, so formulas and figures are painted here."""

from solver.render.pdf.page import PdfPage, drawing_pdf

__all__ = ["PdfPage", "drawing_pdf"]
