# The first Python on the PATH that is at least 3.11, unless PYTHON is set.
PYTHON ?= $(shell for p in python3 python3.13 python3.12 python3.11 python; do \
	$$p -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$p && break; done)
BIN := .venv/bin
INSTALL := $(if $(shell command -v uv),uv pip install -q -p $(BIN)/python,$(BIN)/python -m pip install -q)

.PHONY: quickstart test lint

quickstart: .venv/base
	$(BIN)/python examples/quickstart.py

test: .venv/dev
	$(BIN)/python -m unittest discover -s tests -v

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

$(BIN)/python:
	$(if $(PYTHON),,$(error logicbench needs Python 3.11 or later; install it, or pass PYTHON=/path/to/python))
	$(PYTHON) -m venv .venv

.venv/base: pyproject.toml | $(BIN)/python
	$(INSTALL) -e .
	touch $@

.venv/dev: pyproject.toml | $(BIN)/python
	$(INSTALL) -e ".[dev]"
	touch $@
