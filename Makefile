PYTHON ?= python3
CORES ?= all
EXTRAS ?= test
BIN := .venv/bin

.PHONY: install run test lint
install: .venv/$(EXTRAS).installed

.venv/%.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[$*]'
	touch $@

run: install
	$(BIN)/python -m foldwise run --cores $(CORES)

test: install
	$(BIN)/python -m pytest --numprocesses auto --dist worksteal

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/snakefmt --check Snakefile rules
	$(BIN)/mypy
