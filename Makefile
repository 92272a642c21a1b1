PYTHON ?= python3.11
BIN := .venv/bin
READY := .venv/.ready
TEST_READY := .venv/.ready-to-test

# The tests start hundreds of interpreters, and without cached bytecode each compiles the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-fast lint setup

run: $(READY)
	$(BIN)/pytest -n auto --craft-pair=pt:tf --craft-report=craft-report

test: $(TEST_READY)
	$(BIN)/pytest -n 2 tests

test-fast: $(READY)
	$(BIN)/pytest -n 2 -m "not frameworks" tests

# mypy and import-linter cannot follow package-dir, so they read a copy that is laid out as the wheel is.
lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/src && mkdir -p build/src
	cp -r pytest_craft pyproject.toml build/src/ && cp -r mappings strategies build/src/pytest_craft/
	cd build/src && ../../$(BIN)/mypy --cache-dir ../../.mypy_cache pytest_craft
	cd build/src && ../../$(BIN)/lint-imports --no-cache

setup: $(READY)

$(READY): pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -c constraints.txt -e ".[torch,tensorflow,paddle,mindspore,models,dev]"
	touch $@

$(TEST_READY): $(READY)
	$(BIN)/pip install --quiet -c constraints.txt -e ".[jax,onnx]"
	touch $@
