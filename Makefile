PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test confirm fidelity site test-site kernel-soak soak planted bench mutants hunt docs

demo: .venv/ready  ## find a real race, explain it and draw it
	@mkdir -p build
	$(BIN)/volsim explore stage-timeout-forgotten --save build/demo.json --plot build/demo.png

test: .venv/ready-dev  ## lint, types and tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -n auto

confirm: .venv/ready-dev  ## three scenarios, a wrong model and `collect` on real clusters; needs root
	$(BIN)/pytest -n 5 tests/real_clusters.py tests/real_bundles.py

fidelity: .venv/ready-dev  ## random scenarios on the model and on real clusters; needs root
	$(BIN)/python -m tests.fidelity

site: .venv/ready  ## the workshop in a browser, served on loopback
	$(BIN)/volsim site build/site
	$(BIN)/python -m http.server --bind 127.0.0.1 --directory build/site

test-site: .venv/ready-dev  ## the slow tests of the lessons and the pages, and that site in browsers
	$(BIN)/pytest -n 2 -m site
	$(BIN)/pytest -n 2 tests/site_in_browser.py

kernel-soak: .venv/ready-dev  ## 100,000 random operations on the model and on this machine's kernel
	$(BIN)/python -m tests.kernel.soak 100000

soak: .venv/ready-dev  ## 50,000 generated scenarios, on every core
	$(BIN)/python -m tests.soak 50000

planted: .venv/ready-dev  ## whether chains cite one planted trouble, in 5,000 runs
	$(BIN)/python -m tests.planted.trial 5000

bench: .venv/ready  ## the figures of docs/performance.md
	$(BIN)/python benchmarks/run_cost.py
	$(BIN)/python -m benchmarks.side_by_side
	$(BIN)/python benchmarks/search.py
	$(BIN)/python benchmarks/strategies.py
	$(BIN)/python benchmarks/incidents.py
	$(BIN)/python benchmarks/orderings.py
	$(BIN)/python -m benchmarks.scale
	$(BIN)/python benchmarks/input.py
	$(BIN)/python benchmarks/diagnose.py recordings
	$(BIN)/python -m benchmarks.site

mutants: .venv/ready  ## whether `check` notices removed guards, and lets harmless changes be
	$(BIN)/python -m benchmarks.mutants
	$(BIN)/python benchmarks/harmless.py
	$(BIN)/python benchmarks/upstream_fixes.py

hunt: .venv/ready  ## an hour's search of the newest release
	$(BIN)/python benchmarks/hunt.py 60 build/hunt

docs/site.png: .venv/ready-dev volsim/_site/assets/*  ## the README's picture of the site
	$(BIN)/python -m docs.site_picture

docs: .venv/ready  ## the README's picture and the generated pages
	$(BIN)/volsim explore stage-timeout-forgotten --plot docs/demo.png
	$(BIN)/python docs/generate.py

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	$(BIN)/python -m compileall -q volsim models
	@touch $@

.venv/ready-dev: .venv/ready
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@
