#!/usr/bin/env bash
# Checks that the base install needs no compiler on any supported system and Python. It needs uv, since
# pip's --platform picks wheels for another system but judges dependencies' markers by this one.
set -euo pipefail
cd "$(dirname "$0")/.."

export MACOSX_DEPLOYMENT_TARGET=14.0
for system in x86_64-manylinux_2_28 aarch64-manylinux_2_35 aarch64-apple-darwin x86_64-pc-windows-msvc; do
  for python in 3.11 3.12 3.13 3.14; do
    "${UV:-uv}" pip compile --quiet --only-binary :all: --python-platform "$system" --python-version "$python" \
      pyproject.toml >/dev/null
    echo "$system, Python $python: wheels for everything"
  done
done
