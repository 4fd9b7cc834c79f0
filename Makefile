# `make demo` and `make test` set up everything they need, in .venv and build.
PYTHON ?= python3
BUILD ?= build/tests
STRICT ?= OFF
UNITY ?= ON
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)
SITE = $(shell $(BIN)/python -c "import sysconfig; print(sysconfig.get_path('purelib'))")
JOBS = $(shell $(BIN)/python -c "import os; print(min(os.cpu_count(), 16))")
CONFIGURE = $(BIN)/cmake -S . -G Ninja -DCMAKE_PREFIX_PATH="$(SITE)"
NATIVE := $(shell find bindings cpp -type f) CMakeLists.txt
CPP := $(shell find benchmarks bindings cpp examples tests -name '*.[ch]pp')

.PHONY: demo test test-cpp test-python test-install sanitize lint format benchmark clean

demo: .venv/package
	$(BIN)/spare demo

test: test-cpp test-python

test-cpp: .venv/tools
	$(CONFIGURE) -B $(BUILD) -DSPARE_TESTS=ON -DSPARE_SANITIZE=$(SANITIZE) \
		-DCMAKE_COMPILE_WARNING_AS_ERROR=$(STRICT)
	$(BIN)/cmake --build $(BUILD)
	$(BIN)/ctest --test-dir $(BUILD) --output-on-failure -j $(JOBS)

test-python: .venv/package .venv/test-tools
	$(BIN)/python -m pytest -q -n $(JOBS)

test-install: .venv/test-tools
	tests/install.sh "$(SITE)"

sanitize:
	$(MAKE) test-cpp BUILD=build/address SANITIZE=address,undefined CXX=clang++
	$(MAKE) test-cpp BUILD=build/thread SANITIZE=thread

lint: .venv/lint-tools .venv/package
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/clang-format --dry-run --Werror $(CPP)
	$(CONFIGURE) -B build/lint -DSPARE_TESTS=ON -DSPARE_PYTHON=ON -DSPARE_BENCHMARKS=ON \
		-DPython_EXECUTABLE=$(BIN)/python -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_UNITY_BUILD=ON
	$(BIN)/run-clang-tidy.py -quiet -p build/lint -j $(JOBS)

format: .venv/lint-tools
	$(BIN)/ruff format .
	$(BIN)/clang-format -i $(CPP)

benchmark: .venv/package
	$(BIN)/pip install -q -r benchmarks/requirements.txt
	$(BIN)/python benchmarks/run.py $(DATA) $(SUITES)

clean:
	rm -rf .venv build

.venv/tools:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q cmake ninja cmeel-eigen pybind11 scikit-build-core
	touch $@

.venv/%-tools: .venv/tools requirements/%.txt
	$(BIN)/pip install -q -r requirements/$*.txt
	touch $@
.PRECIOUS: .venv/%-tools

.venv/package: .venv/tools pyproject.toml $(NATIVE)
	$(BIN)/pip install -q --no-build-isolation -Cbuild-dir=build/python -e . \
		-Ccmake.define.CMAKE_UNITY_BUILD=$(UNITY) -Ccmake.define.CMAKE_COMPILE_WARNING_AS_ERROR=$(STRICT)
	touch $@
