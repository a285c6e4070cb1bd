# Each target sets up what it needs in .venv. Python 3.11 to 3.15 is all that must be there.
PYTHON ?= python3
BIN := .venv/bin
PACKAGES := common envs agents arena train play cli configs
# On Linux, PyPI's PyTorch brings about 3 GB of CUDA. `make CPU=1 ...` takes the build without it.
CPU_WHEELS := https://download.pytorch.org/whl/cpu
# The pinned versions lack wheels for Python 3.15 and for some Macs. Those get the newest that has a wheel for them.
PINS = $(shell $(BIN)/python -c 'import sys; print("--constraint constraints.txt" \
	if sys.version_info < (3, 15) and sys.platform != "darwin" else "--prefer-binary")')
RUN ?= runs/pinochle-2p-$(shell date +%Y%m%d-%H%M%S)
RUN := $(RUN)

.PHONY: train test test-slow test-release lint bench install
.SECONDARY:

train: install
	$(BIN)/meldzoo train pinochle-2p --minutes 2 --out $(RUN)
	$(BIN)/meldzoo benchmark pinochle-2p $(RUN) heuristic random
	@echo "To see the learning curves, run: $(BIN)/tensorboard --logdir runs"

test: .venv/installed-dev
	$(BIN)/pytest -n 2 -m 'not slow and not release'

test-slow: .venv/installed-dev
	$(BIN)/pytest -n 2 --maxschedchunk 1 -m 'slow and not release'

test-release: .venv/installed-dev
	$(BIN)/pytest -n 2 --maxschedchunk 1 -m release

# mypy finds the meldzoo namespace only through a folder of that name.
lint: .venv/installed-dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p build/typing/meldzoo
	for package in $(PACKAGES); do ln -sfn ../../../$$package build/typing/meldzoo/$$package; done
	$(BIN)/mypy
	npm run lint

bench: .venv/installed-bench
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/trainers.py

install: .venv/installed

node_modules/.package-lock.json: package-lock.json
	npm ci

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 15) and \
		"meldzoo runs on Python 3.11 to 3.15. Name one, like: make PYTHON=python3.13")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(if $(CPU),$(BIN)/pip install $(PINS) torch --extra-index-url $(CPU_WHEELS))
	$(BIN)/pip install $(PINS) --editable .
	touch $@

.venv/installed-%: .venv/installed
	$(BIN)/pip install $(PINS) --editable '.[$*]'
	touch $@
