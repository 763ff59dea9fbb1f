PYTHON ?= python3
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
# The folder of corpora; docs/development.md gives its layout.
DATA ?= ../shared/data
export DATA

.PHONY: demo test lint fuzz image-test models results heldout bench

demo: $(VENV)/base
	$(BIN)/verifier run -i examples/corpus -o build/demo
	$(BIN)/verifier evaluate -t examples/corpus -a build/demo

test: $(VENV)/dev
	$(BIN)/pytest

# mypy must see evaluate/ inside the package, where it is installed.
lint: $(VENV)/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build/typed && mkdir -p build/typed/verifier/models
	cp -R verifier benchmarks build/typed && cp -R evaluate build/typed/verifier
	cp models/__init__.py build/typed/verifier/models
	cd build/typed && $(BIN)/mypy --config-file ../../pyproject.toml --cache-dir ../mypy -p verifier -p benchmarks

fuzz: $(VENV)/dev
	HYPOTHESIS_PROFILE=fuzz $(BIN)/pytest -m hypothesis

image-test: $(VENV)/base
	VERIFIER=$(BIN)/verifier tests/container/check.sh

models: $(VENV)/dev
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m verifier.training.rebuild "$(DATA)" $(METHODS)

results: $(VENV)/dev
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.results "$(DATA)"

heldout: $(VENV)/dev
	for name in heldout messages machine; do OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks.$$name "$(DATA)" || exit; done

bench: $(VENV)/dev
	$(BIN)/python -m benchmarks.speed "$(DATA)" $(ONLY)

$(VENV)/base: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet -e .
	touch $@

$(VENV)/dev: $(VENV)/base
	$(BIN)/pip install --quiet -e ".[dev]"
	touch $@
