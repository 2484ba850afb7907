PYTHON ?= python3
BIN := .venv/bin
PINS := docs/sphinx/requirements.txt requirements-dev.txt
export PATH := $(CURDIR)/$(BIN):$(CURDIR)/.tools/bin:$(PATH)

.PHONY: all venv sandbox html rehearse test lint check unit serve bench pins clean

all: html check rehearse

venv: .venv/installed

.venv/installed: pyproject.toml $(PINS)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet $(addprefix -r ,$(PINS))
	$(BIN)/pip install --quiet --no-deps --editable .
	$(BIN)/python -m compileall -q sphinxext
	touch $@

html: venv
	$(BIN)/sphinx-build -W --keep-going -q -d _build/doctrees docs _build/html

sandbox: venv
	@.ci/bubblewrap $(BIN)

# Only the scenarios that have not passed as they now are.
rehearse: sandbox
	$(BIN)/execdocs run docs -j auto --changed --results _build/rehearsals

# The first three keep one core busy each, so they run side by side.
test: sandbox
	@$(MAKE) --no-print-directory --jobs --output-sync lint html check
	@$(MAKE) --no-print-directory rehearse unit

lint: venv
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

check: venv
	$(BIN)/execdocs spell docs
	$(BIN)/execdocs check docs

unit: sandbox
	$(BIN)/pytest -n auto

serve: venv
	$(BIN)/sphinx-autobuild --ignore '*/_toc.yml' -d _build/doctrees docs _build/html

bench: venv
	$(BIN)/pip install --quiet -r benchmarks/requirements.txt
	$(BIN)/python -m benchmarks

# Needs uv.
COMPILE := uv pip compile --quiet --no-header --no-annotate --python-version 3.11 pyproject.toml
pins:
	$(COMPILE) docs/sphinx/requirements.in -o docs/sphinx/requirements.txt
	$(COMPILE) --extra dev -c docs/sphinx/requirements.txt -o requirements-dev.txt

-include live.mk grammars.mk

clean:
	rm -rf _build docs/sphinx/_toc.yml
