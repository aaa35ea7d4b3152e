# `make run`, `make test` and `make lab` each create .venv on first use.
PYTHON ?= python3
EXTRAS ?= test,dask
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

ifneq ($(wildcard ../shared/data),)
export MDALIB_DATA ?= $(abspath ../shared/data)
endif

.PHONY: run test lab

run: .venv/ready
	$(BIN)/mdalib run $(ARGS)

lab: .venv/ready
	$(BIN)/jupyter lab --ip=127.0.0.1 notebooks

test: .venv/ready-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python tests/quick_notebooks.py .venv/notebooks
	$(BIN)/pytest -q -n 2 --dist loadfile --no-loadscope-reorder --nbval-lax --nbval-current-env tests .venv/notebooks

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/ready: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet -e .
	touch $@

.venv/ready-test: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet -e ".[$(EXTRAS)]"
	touch $@ .venv/ready
