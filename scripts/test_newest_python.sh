#!/usr/bin/env bash
# Runs the video, export and command tests on the newest supported Python, against the built wheel.
# torch and transformers only convert models, so once `make test` has done that, this environment can do
# without them.
set -euo pipefail
cd "$(dirname "$0")/.."

version=3.14
folder=$PWD/.venv-newest

if [[ ! -x $folder/bin/python ]]; then
  if command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --override-channels -c conda-forge -p "$folder" "python=$version" pip
  else
    "python$version" -m venv "$folder"
  fi
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$folder/bin/python" - >"$scratch/requirements.txt" <<'PYTHON'
import pathlib, tomllib
for requirement in tomllib.loads(pathlib.Path("pyproject.toml").read_text())["project"]["dependencies"]:
    if not requirement.startswith(("nncf", "open-clip-torch", "timm", "torch", "transformers")):
        print(requirement)
PYTHON
pip=("$folder/bin/python" -m pip install --quiet)
"${pip[@]}" --upgrade --only-binary :all: -r "$scratch/requirements.txt" hypothesis playwright psutil pytest pytest-xdist
"${pip[@]}" --force-reinstall --no-deps .

# Away from the checkout, so that the tests import the installed package.
cp -r features tests pyproject.toml "$scratch"
cd "$scratch"
"$folder/bin/python" -m pytest -n auto --dist loadfile tests/video tests/export tests/cli/test_command.py "$@"
