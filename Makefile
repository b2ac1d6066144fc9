# Every target sets up what it needs. PYTHON names the interpreter for the environment: 3.11 or newer.
PYTHON ?= python3
BIN := .venv/bin
# Under PYTHONDONTWRITEBYTECODE, each process that a test starts would compile these again.
COMPILE := $(BIN)/python -m compileall -q -x bench/shipped reviewer hooks github_app tests/support/startup

.PHONY: demo test quick lint tools schemas

# A review needs none of the extras. Where the full environment exists, it serves.
demo: $(or $(wildcard .venv/installed),.venv/installed-without-extras)
	@$(BIN)/python scripts/demo.py

test: .venv/installed
	@sh scripts/install-tools.sh || echo "Tests that need a missing program will skip, or fail if CI=true."
	@$(COMPILE)
	$(BIN)/pytest -n auto --dist worksteal $(ARGS)

quick: .venv/installed
	@$(COMPILE)
	$(BIN)/pytest -n auto --dist worksteal --quick -rfE $(ARGS)

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

tools:
	sh scripts/install-tools.sh

schemas: .venv/installed
	for name in review measure triage backtest settings; do $(BIN)/reviewer schema $$name --output docs/schemas/$$name.json; done
	$(BIN)/python -m scripts.settings_reference

.venv/installed: EXTRAS := [dev,bench,app]
.venv/installed .venv/installed-without-extras: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or newer is needed. Try: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.$(EXTRAS)'
	@touch $@
