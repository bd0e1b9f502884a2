"""The default scorer's model, fitted on the `train` splits."""

from pathlib import Path

from prefect import flow

from features.store import Store
from features.train.scorer import vectors
from features.train.scorer.fit import fit
from features.train.scorer.material import lacking, read_material
from features.train.scorer.outputs import model_file
from features.train.scorer.recipe import Recipe
from flows.runtime.monitor import say
from textlapse.score import clip


@flow
def scorer(settings: Recipe, device: str, seed: int) -> None:
    """Fit the model. Where the corpus has too little for that, the later stages get the shipped one."""
    store = Store(Path.cwd())
    texts = store.folder("scorer") / "texts"
    store.renew(texts, vectors.__name__)
    material = read_material(store, device, seed)
    counts = {dataset: len(examples) for dataset, examples in material.recordings.items()}
    if needed := lacking(material, settings.film_s):
        clip.load_model().save(model_file(store), clip.encoders())
        say(f"scorer: kept the shipped model, since a fit needs, in the train splits, {needed}")
    else:
        with vectors.encoders(texts, material.examples, device) as encoders:
            model = fit(material, encoders, settings, seed)
        model.save(model_file(store), {**clip.encoders(), "recipe": settings.model_dump(), "seed": seed})
        say(f"scorer: fitted on {sum(counts.values())} recordings and {len(material.clips)} clips")
    store.write_metrics("scorer", {"fitted": not needed, "recordings": counts, "clips": len(material.clips)})
