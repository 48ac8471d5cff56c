# Each target sets up what it needs in .venv. It takes Python 3.11 or later, make and a C++ compiler.
PYTHON ?= python3
BIN := .venv/bin
KERNELS := $(shell find src -name '*.pyx' -o -name '*.pxd' -o -name '*.pxi' -o -name '*.hpp')

.PHONY: install demo test lint bench sanitize package wheels test-windows test-clang test-3.14 lint-release clean

install: .venv/built

demo: .venv/built
	$(BIN)/keyturn solve --route examples/vault.in

test: .venv/built .venv/has-test
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/built .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(CURDIR)/$(BIN):$$PATH" cython-lint $(filter-out %.hpp,$(KERNELS))
	$(BIN)/clang-format --dry-run --Werror $(filter %.hpp,$(KERNELS))
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --follow-imports silent src/keyturn/cli/windows.py src/keyturn/stress/job_objects.py
	$(BIN)/stubtest $(subst /,.,$(patsubst src/%.pyi,%,$(shell find src -name '*.pyi')))
	$(BIN)/lint-imports

bench: .venv/built
	$(BIN)/python -m benchmarks $(PARTS)

sanitize: .venv/built .venv/has-test
	bash .ci/sanitize

package: .venv/has-wheels
	bash .ci/package

wheels: .venv/has-wheels
	bash .ci/wheel linux
	bash .ci/wheel windows
	bash .ci/test-wheel

test-windows: .venv/has-wheels
	bash .ci/wheel windows
	bash .ci/test-windows

test-clang test-3.14: test-%: .venv/has-build
	bash .ci/test-with $*

lint-release: .venv/has-release
	bash .ci/lint-release

clean:
	rm -rf .venv build dist src/*.egg-info
	find src \( -name '*.so' -o -name '*.pyd' \) -delete

# The first build compiles every kernel; later ones only those that changed.
.venv/built: .venv/has-package setup.py $(KERNELS)
	$(BIN)/python setup.py --quiet build_ext --inplace
	touch $@

.venv/has-package: .venv/has-build
	$(BIN)/pip install --quiet --no-build-isolation --editable .
	touch $@

.venv/has-build: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "keyturn needs Python 3.11 or later: make PYTHON=...")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --upgrade 'pip>=25.1'
	$(BIN)/pip install --quiet --group build
	touch $@

.venv/has-%: .venv/has-build
	$(BIN)/pip install --quiet --group $*
	touch $@
