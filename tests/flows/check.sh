#!/bin/sh
# Runs the sample `dvc repro` in a new clone and proves its promises. It needs `make setup` and chromium.
cd "$(dirname "$0")/../.." && exec .venv/bin/pytest -m slow --durations=0 tests/flows "$@"
