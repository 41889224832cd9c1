import pytest

import solver

GENERATED = """
title = "Homework"
seed = 5
variants = 4

[[problem]]
kind = "determinant"
marks = 4
generate = {}

[[problem]]
kind = "lu"
marks = 6
generate = { size = 2 }
"""


@pytest.fixture
def set_file(tmp_path):
    """Write a set file, by default a small and quick one."""

    def write(text=GENERATED, name="set.toml"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    write.text = GENERATED
    return write


@pytest.fixture
def contents():
    return lambda folder: {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


@pytest.fixture
def build(tmp_path, contents):
    """Build as Markdown on one process, and give every file's bytes by its name."""

    def run(source, folder="out", **options):
        solver.build(source, tmp_path / folder, **{"formats": "md", "jobs": 1} | options)
        return contents(tmp_path / folder)

    return run
