# Each target installs what it lacks: system packages through apt, Python tools into .venv.
JOBS ?= $(shell nproc)
# One translation unit a folder is quickest from cold; UNITY=OFF is quickest after a small edit.
UNITY ?= ON
VENV := .venv/bin
CXX_FILES = $(shell find $(wildcard include src cli tests bench examples python fuzz) -name '*.[ch]pp')

# $(call configure,FOLDER,OPTIONS). A folder that is already configured keeps its generator.
configure = cmake -S . -B $(1) --log-level=WARNING $(if $(wildcard $(1)/CMakeCache.txt),,-G Ninja) \
	-DCMAKE_CXX_COMPILER_LAUNCHER="$(shell command -v ccache)" -DCMAKE_UNITY_BUILD=$(UNITY) $(2)
WITH_PYTHON := -DRISKCERT_PYTHON=ON -DPython_EXECUTABLE="$(CURDIR)/$(VENV)/python"
# Only a verbose run shows which tests were skipped, and why.
run_cpp_tests = ctest --test-dir $(1) --verbose --no-tests=error --parallel $(JOBS)

.PHONY: build bench demo python test sanitize lint format packages check-packages venv clean
.NOTPARALLEL:

build:
	@scripts/install-packages.sh build
	$(call configure,build)
	cmake --build build --parallel $(JOBS) --target riskcert_command riskcert_library

demo: build
	examples/demo.sh

# Afterwards `PYTHONPATH=python .venv/bin/python` imports riskcert.
python: venv
	@scripts/install-packages.sh build
	$(call configure,build,$(WITH_PYTHON))
	cmake --build build --parallel $(JOBS) --target _core

test: venv
	@scripts/install-packages.sh build test browser
	$(call configure,build,-DRISKCERT_TESTS=ON $(WITH_PYTHON))
	cmake --build build --parallel $(JOBS) \
		--target riskcert_command riskcert_library riskcert_tests _core
	$(call run_cpp_tests,build)
	$(VENV)/python -m pytest -q -rs -n $(JOBS) tests/cli tests/python tests/release

# ONLY="rbf linear" runs only those parts; DATA=folder names the public data sets.
bench: venv
	@scripts/install-packages.sh build test
	$(call configure,build,-DRISKCERT_BENCHMARKS=ON $(WITH_PYTHON))
	cmake --build build --parallel $(JOBS) --target riskcert_command _core micro read_driver
	test -x .venv-bench/bin/pip || python3 -m venv .venv-bench
	.venv-bench/bin/pip install --quiet --disable-pip-version-check -r bench/requirements.txt
	PYTHONPATH=python .venv-bench/bin/python bench/run.py $(ONLY)

sanitize:
	@scripts/install-packages.sh build test
	$(call configure,build-sanitize,-DRISKCERT_TESTS=ON -DRISKCERT_SANITIZE=ON)
	cmake --build build-sanitize --parallel $(JOBS) --target riskcert_tests
	UBSAN_OPTIONS=print_stacktrace=1 $(call run_cpp_tests,build-sanitize)

# ONLY=bounds limits clang-tidy to the translation units whose path matches.
lint: venv
	@scripts/install-packages.sh build test lint
	@clang-format --dry-run --Werror $(CXX_FILES)
	$(VENV)/ruff format --check
	$(VENV)/ruff check
	$(VENV)/mypy
	$(call configure,build-lint,-DRISKCERT_TESTS=ON -DRISKCERT_BENCHMARKS=ON $(WITH_PYTHON))
	scripts/tidy.sh build-lint $(JOBS) '$(ONLY)'

format: venv
	@scripts/install-packages.sh lint
	@clang-format -i $(CXX_FILES)
	$(VENV)/ruff format

# The sdist, a wheel built from it, and a .deb and tarball of the command, all in dist/.
packages: build venv
	@scripts/install-packages.sh deb
	rm -rf dist
	cpack --config build/CPackConfig.cmake -B dist
	rm -r dist/_CPack_Packages
	$(VENV)/python -m build

# It compiles the library twice from cold, so it is not part of CI.
check-packages: packages
	scripts/check-packages.sh

venv:
	@scripts/install-packages.sh python
	@scripts/make-venv.sh

clean:
	rm -rf build build-sanitize build-lint dist python/riskcert/*.so
