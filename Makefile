PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
CPU_TORCH := torch==2.13.0+cpu
CPU_TORCH_INDEX ?= https://download.pytorch.org/whl/cpu

.PHONY: install demo test test-all lint

install: $(READY)

# On Linux, PyPI's torch brings several GB of CUDA. Without an NVIDIA driver, look for a CPU build first.
$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	command -v nvidia-smi >/dev/null \
	  || $(BIN)/pip install --quiet $(CPU_TORCH) 2>/dev/null \
	  || $(BIN)/pip install --quiet $(CPU_TORCH) --index-url $(CPU_TORCH_INDEX) 2>/dev/null \
	  || echo "Found no CPU-only torch, so the usual one is installed."
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

# A scan exits with 1 when it has findings, and examples/ has some.
demo: $(READY)
	$(BIN)/poem scan examples || [ $$? = 1 ]
	$(BIN)/poem vectorize examples/brighten.c --trip-count 16
	$(BIN)/poem data demo -o demo
	$(BIN)/poem train demo/train.csv -o demo/model.poem --epochs 20
	$(BIN)/poem predict demo/model.poem demo/new
	$(BIN)/poem graph examples -o demo/graphs.html
	@echo "Open demo/graphs.html to see the graphs of examples/."

# Tests start many child processes, and each would compile the source anew where Python writes no bytecode.
test: SELECTION := -m "not slow"
test test-all: $(READY)
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist loadgroup $(SELECTION)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
