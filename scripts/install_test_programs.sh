#!/usr/bin/env bash
# The tests make awkward videos with ffmpeg, open pages in Chromium and speak with espeak-ng. textlapse needs none.
set -euo pipefail

missing=()
for program in ffmpeg chromium espeak-ng; do
  command -v "$program" >/dev/null || missing+=("$program")
done
((${#missing[@]})) || exit 0

if ((EUID == 0)) && command -v apt-get >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}" >/dev/null
elif [[ ${missing[0]} == ffmpeg ]]; then
  echo "The tests need the ffmpeg program: run 'sudo apt-get install ffmpeg' or 'brew install ffmpeg'." >&2
  exit 1
else
  echo "Not on PATH: ${missing[*]}. The tests that use them will be skipped." >&2
fi
