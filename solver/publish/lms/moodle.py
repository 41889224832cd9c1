"""Moodle XML: a category for each problem, and in it a cloze question of numeric parts for each variant."""

from base64 import b64encode
from collections.abc import Sequence

from solver.publish.lms.question import Pool, Question, macros, placed

FILE = "moodle.xml"
_FILES = "@@PLUGINFILE@@"


def item(question: Question, name: str, ident: str, marks: float | None) -> bytes:
    def figures(html: str) -> dict[str, str]:
        return {file: b64encode(content).decode() for file, content in question.figures.items() if file in html}

    text = question.with_boxes(lambda _, box: f"{{1:NUMERICAL:={box.decimal()}:{box.tolerance}}}")
    text, feedback = placed(text, _FILES), placed(question.feedback, _FILES)
    return str(macros(FILE)["question"](name, text, figures(text), feedback, figures(feedback))).encode()


def package(title: str, ident: str, pools: Sequence[Pool]) -> bytes:
    def level(name: str) -> str:
        # One slash parts the levels of a category, and two stand for a slash.
        return name[:200].strip("/ ").replace("/", "//")

    body = []
    for pool in pools:
        body += [str(macros(FILE)["category"](f"$course$/top/{level(title)}/{level(pool.name)}")).encode()]
        body += pool.items
    return b"".join([b'<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n', *body, b"</quiz>\n"])
