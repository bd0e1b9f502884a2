"""Install spaCy's English model into the environment that runs this script, unless it is there.

The model is not on PyPI. It comes from conda-forge where micromamba is on PATH, and from spaCy's own download
elsewhere.
"""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib.util import find_spec
from pathlib import Path

from textlapse.text.language_model import MODEL


def from_conda_forge() -> None:
    site = Path(sysconfig.get_path("purelib"))
    # Staged beside its destination, so that it arrives by a rename and is never half there.
    with tempfile.TemporaryDirectory(dir=site) as scratch:
        prefix = Path(scratch, "model")
        options = [
            "--yes",
            "--quiet",
            "--no-deps",
            "--always-copy",
            "--override-channels",
            "-c",
            "conda-forge",
        ]
        subprocess.run(
            ["micromamba", "create", *options, "-p", prefix, f"spacy-model-{MODEL}=3.8"], check=True
        )
        for folder in sorted(prefix.glob(f"{MODEL}*"), reverse=True):
            folder.replace(site / folder.name)


def main() -> None:
    if find_spec(MODEL):
        return
    if shutil.which("micromamba"):
        from_conda_forge()
    else:
        subprocess.run([sys.executable, "-m", "spacy", "download", MODEL], check=True)


if __name__ == "__main__":
    main()
