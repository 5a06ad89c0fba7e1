PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test speed leaderboard browser-test slurm-test llm-test docs

demo: .venv/core
	$(BIN)/mwebench demo

leaderboard: .venv/dashboard
	$(BIN)/mwebench leaderboard --allow-save

test: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2

# `make speed ONLY=scoring` runs one benchmark.
speed: .venv/dev
	$(BIN)/python -m tests.speed $(ONLY)

# Needs chromium on the PATH, and for one test nginx and openssl.
browser-test: .venv/dev
	$(BIN)/pytest -q -m browser

# Needs Debian's slurm-wlm and munge, and root.
slurm-test: .venv/dev
	$(BIN)/pytest -q -m slurm

# Downloads a model of 270 MB, and serves it on this machine.
llm-test: .venv/dev
	$(BIN)/pip install --quiet "transformers[serving]"
	$(BIN)/hf download HuggingFaceTB/SmolLM2-135M-Instruct --include "*.json" --include "*.txt" --include "*.safetensors"
	$(BIN)/pytest -q -m llm

docs: .venv/core
	$(BIN)/python docs/make_baseline_results.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/core: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet -e .
	$(BIN)/python -m compileall -q mwebench
	touch $@

.venv/dashboard: pyproject.toml | .venv/core
	$(BIN)/pip install --quiet -e ".[dashboard]"
	touch $@

.venv/dev: pyproject.toml requirements-dev.txt | .venv/core
	$(BIN)/pip install --quiet -r requirements-dev.txt -e ".[baselines,dashboard,plot]"
	touch $@
