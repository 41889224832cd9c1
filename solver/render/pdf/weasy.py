"""All that we use of WeasyPrint's internals: its image interface, its text drawing and its font resources."""

from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from weasyprint.draw.text import draw_emojis, draw_first_line
from weasyprint.matrix import Matrix
from weasyprint.text.line_break import split_first_line
from weasyprint.urls import URLFetcherResponse

from solver.render.mathml.glyphs import Foreign
from solver.render.pdf.embed import embed_font
from solver.render.pdf.paint import FONT_NAME, Painting


@dataclass
class Picture:
    """A painting that WeasyPrint takes for an image when it finds one in its cache. Unless CSS sizes it, its unit is the em."""

    painting: Painting

    def get_intrinsic_size(self, resolution: float, font_size: float) -> tuple[float, float, float]:
        # WeasyPrint skips an image with no area.
        width, height = max(self.painting.width, 0.01), self.painting.height
        return width * font_size, height * font_size, width / height

    def draw(self, stream: Any, width: float, height: float, style: Any) -> None:
        scale = height / self.painting.height
        stream.set_color(style["color"])
        stream.stream.append(f"{scale:.4f} 0 0 {-scale:.4f} 0 {height:.3f} cm")
        for operator in self.painting.operators:
            if isinstance(operator, str):
                stream.stream.append(operator)
            else:
                _draw_foreign(stream, style, *operator)


def _draw_foreign(stream: Any, style: Any, x: float, y: float, foreign: Foreign) -> None:
    """Text in the system's fonts, centred in the room kept for it, and condensed if it needs more."""
    layout, _, _, natural, _, _ = split_first_line(foreign.text, style, None, None, 0)
    layout.reactivate(style)
    scale = foreign.size / style["font_size"]
    across = min(scale, foreign.width / natural) if natural and foreign.width else scale
    text = SimpleNamespace(text=foreign.text, style=style, pango_layout=layout, baseline=0)
    with stream.stacked():
        stream.transform(a=across, d=-scale, e=x + (foreign.width - natural * across) / 2, f=y)
        stream.begin_text()
        emojis = draw_first_line(stream, text, "none", "none", Matrix(d=-1))
        stream.end_text()
        draw_emojis(stream, style, 0, 0, emojis)


@dataclass
class Fetcher:
    """A URL fetcher with no way to the network."""

    read: Callable[[str], tuple[bytes, str]]  # the content and its media type
    _fail_on_errors = False

    def __call__(self, url: str) -> Any:
        content, media_type = self.read(url)
        return URLFetcherResponse(url, content, {"Content-Type": media_type})


def missing_characters(document: Any) -> set[str]:
    """What no font on this machine has, once the document is written."""
    return {chr(code) for font in document.fonts.values() for code in font.missing}


def add_font(pdf: Any, glyphs: dict[int, str]) -> None:
    """Put the maths font among the fonts that all the pages share."""

    def referent(reference: bytes) -> Any:
        return pdf.objects[int(reference.split()[0])]

    if glyphs:
        resources = referent(referent(pdf.page_references[0])["Resources"])
        referent(resources["Font"])[FONT_NAME] = embed_font(pdf, glyphs)
