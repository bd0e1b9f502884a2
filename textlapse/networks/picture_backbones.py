"""Frozen picture networks that VDAN can use in place of CLIP: a vector for each sample of the embeddings.

ResNet-50 is the paper's backbone for VDAN-S. X-CLIP stands in for its two video networks.
"""

from collections.abc import Callable, Iterable
from functools import cache as once
from functools import partial
from importlib.util import find_spec
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from textlapse.core.arrays import Images, Vectors
from textlapse.errors import TextlapseError
from textlapse.extract import cache, devices, embeddings
from textlapse.storage.downloads import download

if TYPE_CHECKING:
    from torch import Tensor

_REPOS = {"resnet50": "timm/resnet50.a1_in1k", "xclip": "microsoft/xclip-base-patch32"}
_SAMPLING = [embeddings.EXTRACTOR.version, dict(embeddings.EXTRACTOR.settings)]
EXTRACTORS = {
    name: cache.Extractor(name, version=2, settings={"model": repo, "pictures": _SAMPLING})
    for name, repo in _REPOS.items()
}
# X-CLIP reads this many pictures as one clip, and they all get its vector.
_GROUP = 8
_PICTURE_CORE_S = 0.09
# Enough to tell whether a video is long enough for the GPU.
_LOOKED_AHEAD = 512
_IMAGENET_MEAN = np.array([0.485, 0.456, 0.406], np.float32)
_IMAGENET_DEVIATION = np.array([0.229, 0.224, 0.225], np.float32)


def describe(
    video: Path, name: str, frames: Iterable[embeddings.Sample], device: str, root: Path | None = None
) -> Vectors:
    """The backbone's vectors, from the cache if they are there. `frames` is read only on a miss."""

    def compute() -> cache.Features:
        rest = (picture for _, picture in frames)
        first = list(islice(rest, _LOOKED_AHEAD))
        chosen = devices.choose(device, len(first) * _PICTURE_CORE_S)
        pictures, vectors = chain(first, rest), []
        while group := list(islice(pictures, _GROUP)):
            vectors.append(devices.run_on(chosen, partial(_vectors, name, np.stack(group))))
        return cache.Features({"vector": np.concatenate(vectors)})

    return cache.cached(video, EXTRACTORS[name], compute, root=root).columns["vector"]


def transformers_folder(repo: str, *extra_files: str) -> Path:
    """The folder that `from_pretrained` can read, fetched once."""
    if not find_spec("transformers"):
        raise TextlapseError(
            f"The model {repo} needs transformers. Install it with: pip install transformers"
        )
    from transformers.utils import logging

    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    return [download(repo, name) for name in ("config.json", "model.safetensors", *extra_files)][-1].parent


def _vectors(name: str, pictures: Images, place: str) -> Vectors:
    import torch

    network = _network(name, place)
    pixels = (pictures / np.float32(255) - _IMAGENET_MEAN) / _IMAGENET_DEVIATION
    with torch.inference_mode():
        return network(torch.from_numpy(pixels).to(place).permute(0, 3, 1, 2)).cpu().numpy()


@once
def _network(name: str, place: str) -> Callable[["Tensor"], "Tensor"]:
    import torch

    if name == "resnet50":
        import timm

        path = download(_REPOS[name], "model.safetensors")
        resnet = timm.create_model("resnet50", checkpoint_path=path).eval().to(place)
        resnet.fc = torch.nn.Identity()
        return resnet

    folder = transformers_folder(_REPOS[name])
    from transformers import XCLIPModel

    xclip = XCLIPModel.from_pretrained(folder)
    torch.nn.Module.to(xclip, place)

    def of_clip(pixels: "Tensor") -> "Tensor":
        stretched = pixels[torch.arange(_GROUP) * len(pixels) // _GROUP]
        frames = xclip.visual_projection(xclip.vision_model(pixel_values=stretched)[1])
        return torch.as_tensor(xclip.mit(frames[None])[1]).repeat(len(pixels), 1)

    return of_clip
