# Every target installs what it needs into .venv, so Python 3.11+ and make are enough.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: accuracy bench demo install test test-install test-servers test-slow test-spark lint

demo: .venv/.has-package  ## learn ancestor/2 from examples, then query it
	@mkdir -p build
	$(BIN)/rulelearn learn kb/family.dl kb/ancestor_examples.dl -o build/ancestor.dl
	@cat build/ancestor.dl
	$(BIN)/rulelearn query kb/family.dl build/ancestor.dl -q "ancestor(Who, max)"

install: .venv/.has-package

test: .venv/.has-test
	$(BIN)/python -m pytest -n auto

test-install: .venv/.has-test  ## a wheel, a git URL and an editable install, each in a new environment
	$(BIN)/python -m pytest -m install

test-slow: .venv/.has-test  ## cold compilation, inputs as large as the limits, further random cases, and the benchmarks' harness
	$(BIN)/python -m pytest -n auto -m "slow and not spark"

test-servers: .venv/.has-test  ## exports, run by PostgreSQL and SWI-Prolog, which must be installed
	$(BIN)/python -m pytest -m servers

test-spark: .venv/.has-test .venv/.has-spark  ## needs Java 17 or later
	$(BIN)/python -m pytest -m spark

bench: .venv/.has-test  ## beside the peers; for example, make bench ARGS="--only triangles"
	$(BIN)/python -m benchmarks $(ARGS)

accuracy: .venv/.has-package  ## on unseen cases; for example, make accuracy ARGS="--planted tables --learner tree"
	$(BIN)/python -m benchmarks.accuracy $(ARGS)

lint: .venv/.has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

# Always from this folder: the name rulelearn on PyPI belongs to another project.
# pip compiles bytecode for a wheel but not for an editable install, which may then start slowly every time.
.venv/.has-package: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	$(BIN)/python -m compileall -q rulelearn
	@touch $@

.venv/.has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$*]"
	$(BIN)/python -m compileall -q rulelearn
	@touch $@
