PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint requirements.lock --editable

.PHONY: report report-deep test lint bench bench-scale lock

report: .venv/has-product
	$(BIN)/evenhand report

report-deep: .venv/has-product
	$(BIN)/evenhand report --deep

# Many tests start a process. Where Python writes no bytecode by itself, each would parse all the source again.
test: .venv/has-dev
	$(BIN)/python -m compileall -q kernels pipeline
	$(BIN)/python -m pytest -n auto --dist loadgroup

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

bench: .venv/has-bench
	$(BIN)/python -m tests.benchmarks $(ONLY)

bench-scale: .venv/has-bench
	$(BIN)/python -m tests.benchmarks.scale

lock:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --no-header --no-annotate -o requirements.lock

.venv/pyvenv.cfg:
	@$(PYTHON) -c "import sys; sys.version_info >= (3, 11) or sys.exit('evenhand needs Python 3.11 or later: make PYTHON=/path/to/python3.11')"
	$(PYTHON) -m venv .venv

.venv/has-product: pyproject.toml requirements.lock | .venv/pyvenv.cfg
	$(INSTALL) .
	@touch $@

.venv/has-dev .venv/has-bench: .venv/has-%: pyproject.toml requirements.lock | .venv/pyvenv.cfg
	$(INSTALL) ".[$*]"
	@touch $@ .venv/has-product
