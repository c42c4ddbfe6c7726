# The first Python on the PATH that is at least 3.11, unless PYTHON is set.
PYTHON ?= $(shell for p in python3 python3.13 python3.12 python3.11 python; do \
	$$p -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$p && break; done)
BIN := .venv/bin
# Installs into the environment of the target that is being made.
INSTALL = $(if $(shell command -v uv),uv pip install -q -p $(@D)/bin/python,$(@D)/bin/python -m pip install -q)

.PHONY: quickstart test lint live bench reference train

quickstart: .venv/base
	$(BIN)/python examples/quickstart.py

test: .venv/dev
	$(BIN)/python -m pytest -q -n auto --dist loadscope tests

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

live: .venv/dev
	$(if $(MODEL),,$(error give a chat model for llama-server: make live MODEL=path/to/model.gguf))
	MODEL="$(MODEL)" $(BIN)/python tests/live.py

# PARTS picks some figures of benchmarks/speed.py, and leaves out the simulations.
# INSTANCES is a folder of published graphs and knapsacks.
bench: .venv-bench/peers
	.venv-bench/bin/python -W ignore -m benchmarks.speed $(PARTS) $(if $(INSTANCES),--instances "$(INSTANCES)")
	$(if $(PARTS),,.venv-bench/bin/python -m benchmarks.horizon)
	$(if $(PARTS),,PYTHONPATH=examples .venv-bench/bin/python -m benchmarks.waiting)

# SERVER is the path of llama-server. OPTIONS go to benchmarks/reference/measure.py.
# With no MODEL, it only writes the README's table and picture again.
reference: .venv/base
	$(if $(MODEL),$(BIN)/python -m benchmarks.reference.measure "$(MODEL)" --server "$(or $(SERVER),llama-server)" $(OPTIONS))
	$(BIN)/python -m benchmarks.reference.table

train: .venv-train/trl
	.venv-train/bin/python examples/train.py

$(BIN)/python .venv-bench/bin/python .venv-train/bin/python:
	$(if $(PYTHON),,$(error logicbench needs Python 3.11 or later; install it, or pass PYTHON=/path/to/python))
	$(PYTHON) -m venv $(@:/bin/python=)

.venv-bench/peers: pyproject.toml benchmarks/requirements.txt | .venv-bench/bin/python
	$(INSTALL) -e . -r benchmarks/requirements.txt
	touch $@

# With pip, whose settings may point to a CPU build of torch.
.venv-train/trl: pyproject.toml examples/requirements-train.txt | .venv-train/bin/python
	$(@D)/bin/python -m pip install -q -e . -r examples/requirements-train.txt
	touch $@

.venv/base: pyproject.toml | $(BIN)/python
	$(INSTALL) -e .
	touch $@

.venv/dev: pyproject.toml | $(BIN)/python
	$(INSTALL) -e ".[dev]"
	touch $@
