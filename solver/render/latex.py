"""LaTeX source for a person to edit, with each figure as a PDF beside it."""

import re
import unicodedata
from functools import cache
from itertools import groupby

from jinja2 import Template
from markupsafe import Markup

from solver.render import templates
from solver.render.document import Math, Prose
from solver.render.environments import environment
from solver.render.figures.files import FigureFiles
from solver.render.figures.plot import draw
from solver.render.layout import Printable
from solver.render.mathml import fit
from solver.render.pdf import drawing_pdf
from solver.render.sources import rewritten, tidied
from solver.render.tables import PRINTED_GAP, Block, printed_blocks
from solver.render.tex_text import SYMBOLS, escaped, script_position
from solver.render.text import printable

# In ems, within the narrowest place: an indented formula in a sub-step. Computer Modern is wider than our own font.
_FORMULA_ROOM = 33.0
_TABLE_ROOM = 36.0
_TEXT_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|[{}]|([^\\{}]+)")
# Commands that our pages accept and amsmath lacks.
_ALIASES = {r"\lt": "<", r"\gt": ">", r"\bm": r"\boldsymbol", r"\coloneqq": ":=", "#": r"\#"}


def render(document: Printable, stem: str, fragment: bool) -> dict[str, bytes]:
    figures = FigureFiles(stem, "pdf", lambda figure: drawing_pdf(draw(figure.plot)))
    source = _template(templates.folders()).render(printed=document, fragment=fragment, figures=figures)
    return {f"{stem}.tex": tidied(source).encode(), **figures.files}


@cache
def _template(folders: templates.Folders) -> Template:
    # Jinja's own delimiters are everyday LaTeX.
    made = environment(
        folders,
        escaped,
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
    )
    made.filters.update(
        prose=_prose,
        lines=lambda latex: [Markup(_maths(line)) for line in fit(latex, _FORMULA_ROOM)],
        table_blocks=lambda table: printed_blocks(table, _TABLE_ROOM),
        columns=_columns,
    )
    return made.get_template("formats/document.tex")


def _prose(prose: Prose) -> Markup:
    runs = (f"${_maths(run.latex) or '{}'}$" if isinstance(run, Math) else escaped(printable(run)) for run in prose)
    source = "".join(runs)
    # At the start of a table's row, either would be read as part of the line break before it.
    return Markup("{}" + source if source.startswith(("[", "*")) else source)


def _maths(latex: str) -> str:
    return rewritten(latex, _symbol, lambda text: _TEXT_TOKEN.sub(lambda m: escaped(m[1]) if m[1] else m[0], text))


def _symbol(token: str) -> str:
    if token.isascii():
        return _ALIASES.get(token, token)
    parts = []
    for position, run in groupby(token, script_position):
        if position:
            parts.append(
                f"{'^' if position == 'super' else '_'}{{{_symbol(unicodedata.normalize('NFKC', ''.join(run)))}}}"
            )
        else:
            parts += [
                c if c.isascii() else SYMBOLS[c] + " " if c in SYMBOLS else rf"\text{{{escaped(c)}}}" for c in run
            ]
    return "".join(parts)


def _columns(block: Block) -> Markup:
    """A column too wide for the page wraps."""
    cells = block.header or block.rows[0]
    share = _TABLE_ROOM / len(cells) - PRINTED_GAP
    crowded = sum(block.widths) + PRINTED_GAP * len(cells) > _TABLE_ROOM
    wrapped = rf">{{\raggedright\arraybackslash}}p{{{share:.0f}em}}"
    return Markup(
        "".join(
            wrapped if crowded and width > share else "l" if cell.words else "r"
            for cell, width in zip(cells, block.widths, strict=True)
        )
    )
