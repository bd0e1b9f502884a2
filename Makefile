PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -n auto --dist loadfile

.PHONY: setup demo check test test-newest lint

setup: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[all]"
	$(BIN)/python scripts/install_spacy_model.py
	touch $@

demo: setup
	$(BIN)/textlapse demo --folder demo --overwrite

# With no model to be had, a test that lacks its mark fails here instead of slowing this down.
check: lint
	scripts/install_test_programs.sh
	HF_HUB_OFFLINE=1 HF_HOME="$(CURDIR)/build/no-models" TEXTLAPSE_MODELS="$(CURDIR)/build/no-models" \
		$(PYTEST) -m "not (model or further_case)" --ignore tests/flows

test: setup
	scripts/install_test_programs.sh
	$(PYTEST)

test-newest: setup
	scripts/test_newest_python.sh

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

.PHONY: ui reproduce

PORT ?= 4200
NAME := reproduce-$(shell date +%Y%m%d-%H%M%S)
# The ablations, and all else that params.yaml cuts down for the sample.
WHOLE := -S 'vdan.skip=[]' -S 'agent.skip=[]' -S 'scorer.size=24' -S 'scorer.film_s=60' \
	-S 'topics.elbow=[2,128,512,1024,2048,4096,8192]' \
	-S 'evaluate.resamples=10000' -S 'evaluate.suites.person.programmes=10' \
	-S '++evaluate.suites.ablations.speeds={programmes:12,youcook2:12,coin:16,charades_sta:4,own:10}'

ui: setup
	$(BIN)/python -m flows ui --port $(PORT)

# The experiment runs in a copy of the checkout, so params.yaml, dvc.lock and out/ stay the sample's.
reproduce: setup
	@test -d "$(DATA)" || { echo "Name the folder of data sets: make reproduce DATA=FOLDER" >&2; exit 2; }
	$(BIN)/dvc exp run --temp --name "$(NAME)" $(WHOLE) -S "corpus.data='$$(cd "$(DATA)" && pwd)'"
	rm -rf reproduced
	for part in report evaluate metrics; do $(BIN)/dvc get --rev "$(NAME)" . out/$$part -o reproduced/$$part || exit; done

.PHONY: ship

# Copies the weights in out/ into the package. KINDS=locate, KINDS=vdan-t or KINDS=highlight copies one.
ship: setup
	$(BIN)/python -m features.ship $(KINDS)
