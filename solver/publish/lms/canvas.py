"""QTI 1.2 as Canvas exports it: one quiz, with a group for each problem from which a student draws one variant.

Canvas compares a lone answer as a number, but several blanks as text. So each blank lists the ways to type its value.
"""

from collections.abc import Sequence
from fractions import Fraction
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from solver.core import numbers
from solver.core.numbers import Number
from solver.core.style import decimal_text
from solver.publish.lms.question import Pool, Question, macros, placed

FILE = "canvas.zip"
_FILES = "%24IMS-CC-FILEBASE%24/figures"
_MORE_PLACES = 3


def spellings(x: Number, places: int) -> list[str]:
    """`x` rounded to `places` or a few more, with or without its outer zeros; and a simple fraction as such."""
    found = []
    for kept in range(places, places + _MORE_PLACES + 1):
        scaled = numbers.round_scaled(x, kept)
        tie = isinstance(x, Fraction) and (x * 10**kept).denominator == 2
        for each in (scaled, scaled - (1 if x > 0 else -1)) if tie else (scaled,):
            text = decimal_text(each, kept)
            bare = text.rstrip("0").rstrip(".") if kept else text
            found += [bare, *(text[:end] for end in range(len(bare) + 1, len(text) + 1) if kept == places)]
            found += [text] if text == bare or kept == places else []
    found += [text.replace("0.", ".", 1) for text in found if text.lstrip("-").startswith("0.") and text[-1] != "."]
    if isinstance(x, Fraction) and 1 < x.denominator < 1000:
        found.append(str(x))
    return list(dict.fromkeys(text for text in found if text[-1] != "."))


def item(question: Question, name: str, ident: str, marks: float | None) -> bytes:
    xml, feedback, points = macros("canvas.xml"), placed(question.feedback, _FILES), 1 if marks is None else marks
    if len(question.answers) == 1:
        exact, margin = Fraction(question.decimal(question.answers[0], 4)), Fraction(question.tolerance)
        bounds = [question.decimal(x, 4) for x in (exact, exact - margin, exact + margin)]
        text = placed(question.with_boxes(lambda *_: ""), _FILES)
        return str(xml["number"](ident, name, points, text, feedback, *bounds)).encode()
    text = placed(question.with_boxes(lambda k, _: f"[box{k}]"), _FILES)
    blanks = [spellings(x, question.places) for x in question.answers]
    return str(xml["blanks"](ident, name, points, text, feedback, blanks)).encode()


def package(title: str, ident: str, pools: Sequence[Pool]) -> bytes:
    xml = macros("canvas.xml")
    figures = {f"figures/{name}": content for pool in pools for name, content in pool.figures.items()}
    quiz = [str(xml["quiz_start"](ident, title)).encode()]
    for k, pool in enumerate(pools, 1):
        start = xml["group_start"](f"{ident}_{k}", pool.name, 1 if pool.marks is None else pool.marks)
        quiz += [str(start).encode(), *pool.items, b"</section>\n"]
    quiz.append(str(xml["quiz_end"]()).encode())
    files = {"imsmanifest.xml": str(xml["manifest"](ident, figures)).encode(), f"{ident}/{ident}.xml": b"".join(quiz)}
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, content in (files | figures).items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED, 3)  # undated, so that a rebuild gives the same bytes
    return packed.getvalue()
