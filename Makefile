# Each target sets up what it needs in .venv. Python 3.11 or later is all that must be there.
PYTHON ?= python3
BIN := .venv/bin
PACKAGES := envs agents arena train cli configs
RUN ?= runs/pinochle-2p-$(shell date +%Y%m%d-%H%M%S)
RUN := $(RUN)

.PHONY: train test lint bench install
.SECONDARY:

train: install
	$(BIN)/meldzoo train pinochle-2p --minutes 2 --out $(RUN)
	$(BIN)/meldzoo benchmark pinochle-2p $(RUN) heuristic random
	@echo "To see the learning curves, run: $(BIN)/tensorboard --logdir runs"

test: .venv/installed-dev
	$(BIN)/pytest

# mypy finds the meldzoo namespace only through a folder of that name.
lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p build/typing/meldzoo
	for package in $(PACKAGES); do ln -sfn ../../../$$package build/typing/meldzoo/$$package; done
	$(BIN)/mypy

bench: .venv/installed-bench
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/trainers.py

install: .venv/installed

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "meldzoo needs Python 3.11 or later")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-%: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[$*]'
	touch $@
