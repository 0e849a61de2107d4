PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
CPU_TORCH := torch==2.13.0+cpu
CPU_TORCH_INDEX ?= https://download.pytorch.org/whl/cpu
PIP_INSTALL := $(BIN)/pip install --quiet
PROJECT := --editable '.[dev]'

# For a machine that is used once: uv installs several times faster than pip, and only what is imported gets compiled.
# uv does not read pip's settings, so pip takes over where they are needed.
ifdef QUICK_INSTALL
PIP_INSTALL += --no-compile
TRY_UV := $(PIP_INSTALL) uv && $(BIN)/uv pip install --quiet --system-certs --python .venv $(PROJECT) ||
endif

# Tests start many child processes, and each would compile its imports anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo test test-all lint

install: $(READY)

# On Linux, PyPI's torch brings several GB of CUDA. Without an NVIDIA driver, look for a CPU build first.
$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	command -v nvidia-smi >/dev/null \
	  || $(PIP_INSTALL) $(CPU_TORCH) 2>/dev/null \
	  || $(PIP_INSTALL) $(CPU_TORCH) --index-url $(CPU_TORCH_INDEX) 2>/dev/null \
	  || echo "Found no CPU-only torch, so the usual one is installed."
	$(TRY_UV) $(PIP_INSTALL) $(PROJECT)
	touch $@

# A scan exits with 1 when it has findings, and examples/ has some.
demo: $(READY)
	$(BIN)/poem scan examples || [ $$? = 1 ]
	$(BIN)/poem vectorize examples/multiply.c --restructure
	$(BIN)/poem data demo -o demo
	$(BIN)/poem train demo/train.csv -o demo/model.poem --epochs 20
	$(BIN)/poem predict demo/model.poem demo/new
	$(BIN)/poem graph examples -o demo/graphs.html
	@echo "Open demo/graphs.html to see the graphs of examples/."

test: SELECTION := -m "not slow"
test test-all: $(READY)
	$(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist loadgroup $(SELECTION)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
