# Each target installs what it needs into .venv, and does so again only when the dependencies change.

ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif
# `make CONSTRAINTS= ...` takes the newest versions instead of the tested ones.
CONSTRAINTS ?= constraints.txt
FH := $(BIN)/fh
RUN := runs/demo-$(shell date +%Y%m%d-%H%M%S)

# Nothing is compiled as it is installed, so without this every process would compile torch's source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help play demo test lint
.NOTPARALLEL:

help:
	@echo "make play   play in the browser; ARGS=--terminal plays here"
	@echo "make demo   train an agent for about five minutes, and measure it"
	@echo "make test   run the tests; ARGS goes to pytest"
	@echo "make lint   run ruff and mypy"

play: .venv/has-base
	$(FH) play $(ARGS)

demo: .venv/has-train
	$(FH) train --recipe demo --run $(RUN) $(ARGS)
	$(FH) export $(RUN) --name demo --force
	$(FH) eval demo beginner
	$(FH) eval demo club --deals 10000
	@echo
	@echo "Play against it:    $(FH) play --opponents demo"
	@echo "See how it learned: $(BIN)/tensorboard --logdir runs"

test: .venv/has-test
	$(BIN)/pytest -n 2 --dist worksteal $(ARGS)

# mypy reads the types of the libraries that the tests use, torch among them.
lint: .venv/has-test .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/activate:
	@$(PYTHON) -c 'import sys; sys.exit(0 if (3, 11) <= sys.version_info < (3, 15) else "fh-env needs Python 3.11 to 3.14, as ONNX Runtime has no wheel for a later one: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/has-%: pyproject.toml $(CONSTRAINTS) | $(BIN)/activate
	$(BIN)/pip install --no-compile --prefer-binary $(addprefix -c ,$(CONSTRAINTS)) -e ".$(filter-out [base],[$*])"
	@touch $@
