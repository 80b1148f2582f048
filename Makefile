NEW_ENOUGH := 'import sys; sys.exit(sys.version_info < (3, 11))'
PYTHON ?= $(firstword $(foreach name,python3 python3.13 python3.12 python3.11,\
	$(shell $(name) -c $(NEW_ENOUGH) 2>/dev/null && echo $(name))) python3)
BIN := .venv/bin

# Many tests start Python again, and would otherwise compile the whole package each time.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-slow test-models test-runtimes lint docs screenshots bench test-wheel test-action

run: .venv/.app
	@$(BIN)/persona-tui $(ARGS)

test: .venv/.dev
	$(BIN)/pytest -n auto $(ARGS)

test-slow: .venv/.dev
	$(BIN)/pytest -n auto -m slow $(ARGS)

test-models: .venv/.dev
	$(BIN)/pytest -m models -rs tests/real_models $(ARGS)

test-runtimes: .venv/.dev
	$(BIN)/python -m tests.runtimes.run tests/runtimes $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test-wheel: .venv/.dev
	$(BIN)/pytest -m wheel tests/test_wheel.py $(ARGS)

test-action: .venv/.dev .venv/actionlint/bin/actionlint
	$(BIN)/pytest -m action tests/action $(ARGS)

docs: .venv/.dev
	$(BIN)/python -m scripts.tables

screenshots: .venv/.dev
	$(BIN)/python -m scripts.screenshots

# Each part is a process of its own, since a child's peak memory starts from its parent's.
bench: .venv/.dev
	$(BIN)/python -m scripts.bench.app
	$(BIN)/python -m scripts.bench.behavior
	$(BIN)/python -m scripts.bench.check
	$(BIN)/python -m scripts.bench.cleaning_accuracy
	$(BIN)/python -m scripts.bench.commands
	$(BIN)/python -m scripts.bench.converting
	$(BIN)/python -m scripts.bench.flags
	$(BIN)/python -m scripts.bench.label_accuracy
	$(BIN)/python -m scripts.bench.limits

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/actionlint/bin/actionlint: | $(BIN)/pip
	micromamba create -y -q -r .venv/mamba -p $(CURDIR)/.venv/actionlint --override-channels -c conda-forge \
		actionlint=1.7.12 shellcheck=0.11.0

.venv/.app: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ .venv/.app
