import pytest
from rich.cells import cell_len

from solver.render.terminal import to_text
from tests.render.samples import named, typical, wide


def test_maths_is_unicode_and_numbers_line_up():
    text = to_text(typical(), 80)
    assert "\\" not in text
    assert "Solution in 4 steps" in text
    assert "Step 3. Find the eigenvalues." in text
    assert "λ₂ ≈ 0.529008" in text
    rows = [line for line in text.splitlines() if line.endswith(("above", "below"))]
    assert rows[0].index("0.52") == rows[1].index("0.88") == rows[2].rindex("1")


@pytest.mark.parametrize("width", [40, 80])
@pytest.mark.parametrize("solution", [typical(), wide(), named("身長と体重" * 12)])
def test_lines_fit(solution, width):
    assert max(map(cell_len, to_text(solution, width).splitlines())) <= width


def test_a_wide_table_loses_no_cell():
    words = to_text(wide(), 60).split()
    assert all(f"{i}.{j}12345" in words for i in (0, 59) for j in range(14))


def test_control_characters_are_harmless():
    text = to_text(named("a\x1b[2Jb\x07\x9b\r\u202e\ud800c"), 80)
    assert "[2Jb" in text
    assert text.replace("\n", "").isprintable()
