"""Files as each release stored them still open whole. Add a folder for a new release, and never edit an old one."""

from pathlib import Path

import pytest

import solver
from solver.publish.lessons import render_lessons

pytestmark = pytest.mark.parametrize(
    "release", sorted((Path(__file__).parent / "stored").iterdir()), ids=lambda p: p.name
)


def test_a_problem_file(release):
    assert solver.check(release / "problem.toml").ok
    assert solver.solve(release / "problem.toml").title == "Stored"


def test_a_set_file(release, tmp_path):
    solver.build(release / "set.toml", tmp_path, formats="html", jobs=1)
    sheet = (tmp_path / "sheets" / "001.html").read_text(encoding="utf-8")
    assert all(words in sheet for words in ("Zoë", "Statistics", "Spring", "Drawn", "5 marks", "Hint."))


def test_a_lesson_file(release):
    site = render_lessons([release / "lesson.md"])
    assert not site.errors and b"Five students" in site.pages["lesson.html"]
