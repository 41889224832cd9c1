"""Binding a booklet from lengths that were printed side by side."""

from collections.abc import Iterable
from io import BytesIO


def bind(title: str, lengths: Iterable[bytes]) -> bytes:
    """One PDF, in which each length starts on a fresh sheet and each variant keeps its top bookmark."""
    from pikepdf import OutlineItem, Pdf

    booklet, bound = Pdf.new(), BytesIO()
    sources = [Pdf.open(BytesIO(length)) for length in lengths]  # They are read until the booklet is saved.
    with booklet.open_outline() as outline:
        for source in sources:
            places = {page.obj.objgen: k for k, page in enumerate(source.pages, len(booklet.pages))}
            booklet.pages.extend(source.pages)
            if len(booklet.pages) % 2:
                booklet.add_blank_page().MediaBox = list(source.pages[-1].MediaBox)
            marks = source.open_outline(max_depth=0).root
            outline.root.extend(OutlineItem(mark.title, places[mark.obj.Dest[0].objgen]) for mark in marks if mark.obj)
    booklet.docinfo["/Title"] = title
    booklet.save(bound, deterministic_id=True)
    return bound.getvalue()
