# Each target sets up the environment it needs. PYTHON must be 3.11 or newer.
PYTHON ?= python3
SCRIPTS := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
BIN := .venv/$(SCRIPTS)

.PHONY: demo test lint benchmark

demo: .venv/run.stamp
	$(BIN)/caricato demo -o demo --overwrite

# A worker holds PyTorch and a browser, so memory limits how many there can be.
test: .venv/dev.stamp
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest -n auto --maxprocesses 4 --dist worksteal

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/dev.stamp
	$(BIN)/python benchmarks/speed.py

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/run.stamp: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet -e .
	touch $@

# The shipped weights were trained with this release of PyTorch.
.venv/dev.stamp: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet torch==2.13.0 -e ".[train,video,dev]"
	touch $@
