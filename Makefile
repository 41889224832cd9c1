PYTHON ?= python3
BIN := .venv/bin
REFERENCE := pca-distance pca-vs-regression

.PHONY: demo test lint bench

demo: .venv/installed
	for kind in $(REFERENCE); do \
	  $(BIN)/solver solve problems/$$kind/six-points.toml -o output/$$kind.html -o output/$$kind.pdf || exit; \
	done
	@echo "Open output/pca-distance.html or output/pca-distance.pdf"

test: .venv/installed-dev
	$(BIN)/pytest -n auto

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@ .venv/installed
