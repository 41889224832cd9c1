"""The maths font within a PDF."""

from collections.abc import Iterable

import pydyf
import uharfbuzz

from solver.render.mathml.glyphs import FONT
from solver.render.pdf.paint import FONT_NAME

_BASE_FONT = f"/SOLVER+{FONT_NAME}"
_CMAP = """/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def /CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <0000> <ffff> endcodespacerange
{}
endcmap CMapName currentdict /CMap defineresource pop end end"""


def _subset(glyphs: Iterable[int]) -> bytes:
    request = uharfbuzz.SubsetInput()
    request.glyph_set.update(uharfbuzz.Set(set(glyphs)))
    request.drop_table_tag_set.add(int.from_bytes(b"MATH"))
    request.flags = uharfbuzz.SubsetFlags.RETAIN_GIDS
    return bytes(uharfbuzz.subset(FONT.face, request).blob.data)


def embed_font(pdf: pydyf.PDF, glyphs: dict[int, str]) -> bytes:
    """Add the font, cut down to these glyphs and mapping each to its text. Returns the reference to it."""

    def added(item: pydyf.Object) -> bytes:
        pdf.add_object(item)
        return bytes(item.reference)

    used = sorted(glyphs)
    pairs = [f"<{glyph:04x}> <{glyphs[glyph].encode('utf-16-be').hex()}>" for glyph in used]
    # A section of a CMap holds at most 100 entries.
    sections = [pairs[start : start + 100] for start in range(0, len(pairs), 100)]
    cmap = _CMAP.format("\n".join(f"{len(part)} beginbfchar\n" + "\n".join(part) + "\nendbfchar" for part in sections))
    program = _subset(used)
    descriptor = {
        "Type": "/FontDescriptor",
        "FontName": _BASE_FONT,
        "Flags": 6,
        "FontBBox": "[0 -238 1000 762]",
        "ItalicAngle": 0,
        "Ascent": 762,
        "Descent": -238,
        "CapHeight": 657,
        "StemV": 80,
        "FontFile2": added(pydyf.Stream([program], {"Length1": len(program)}, compress=True)),
    }
    descendant = {
        "Type": "/Font",
        "Subtype": "/CIDFontType2",
        "BaseFont": _BASE_FONT,
        "CIDSystemInfo": "<</Registry (Adobe) /Ordering (Identity) /Supplement 0>>",
        "CIDToGIDMap": "/Identity",
        "W": f"[{' '.join(f'{glyph} [{FONT.get_glyph_h_advance(glyph)}]' for glyph in used)}]",
        "FontDescriptor": added(pydyf.Dictionary(descriptor)),
    }
    font = {
        "Type": "/Font",
        "Subtype": "/Type0",
        "BaseFont": _BASE_FONT,
        "Encoding": "/Identity-H",
        "DescendantFonts": pydyf.Array([added(pydyf.Dictionary(descendant))]),
        "ToUnicode": added(pydyf.Stream([cmap], compress=True)),
    }
    return added(pydyf.Dictionary(font))
