"""python -m features.ship [KIND ...]: copy the pipeline's weights into the package, as nothing else does."""

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from features.store import Store
from textlapse.errors import InputError
from textlapse.storage import weights
from textlapse.storage.files import atomic

SOURCES = {
    "locate": "scorer/locate.safetensors",
    "vdan-t": "agent/vdan-t.safetensors",
    "highlight": "highlights/tvsum.safetensors",
}


def ship(store: Store, kinds: Sequence[str]) -> None:
    """Nothing is copied unless every file is there."""
    if unknown := [kind for kind in kinds if kind not in SOURCES]:
        raise InputError(f"No weights of {unknown[0]} ship. Choose from {', '.join(SOURCES)}.")
    if not (store.folder("metrics") / "corpus.json").exists() or store.metrics("corpus")["sample"]:
        raise InputError(
            "out/ holds no run on real data. Run `make reproduce DATA=FOLDER`, "
            "then `dvc exp apply` with its name."
        )
    sources = {kind: store.root / "out" / SOURCES[kind] for kind in kinds}
    for source in sources.values():
        if not source.exists():
            raise InputError(
                f"{source} is missing: the run lacked the data for it. Name only the other weights."
            )
    if "locate" in kinds and not store.metrics("scorer")["fitted"]:
        raise InputError("The run lacked the data to fit locate. Name only the other weights.")
    for kind, source in sources.items():
        with atomic(weights.shipped(kind)) as partial:
            shutil.copyfile(source, partial)
        print(f"Wrote {weights.shipped(kind)}. Bring its card, {kind}.md, up to date.")


if __name__ == "__main__":
    try:
        ship(Store(Path.cwd()), sys.argv[1:] or list(SOURCES))
    except InputError as fault:
        sys.exit(f"ship: {fault}")
