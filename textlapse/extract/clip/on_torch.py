"""CLIP in torch: what runs on a GPU, and what is converted for the CPU."""

import threading
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import open_clip
import torch
from torch.nn.functional import normalize

from textlapse.core.arrays import Images, Vectors
from textlapse.extract.clip.model import ARCHITECTURE, WIDTH

_BATCH = 32


def load_model(weights: Path) -> open_clip.CLIP:
    """open_clip's model, ready for inference."""
    return open_clip.create_model(ARCHITECTURE, pretrained=str(weights)).eval().requires_grad_(False)


class TorchClip:
    """A ClipEncoder on any of torch's devices."""

    def __init__(self, weights: Path, device: str, precision: torch.dtype) -> None:
        self._model = load_model(weights)
        self._image_tower = ImageTower(self._model).to(device, precision)
        self._model.to(device, precision)
        self._tokenizer = open_clip.SimpleTokenizer()
        self._device = device
        self._turn = threading.Lock()

    def embed_texts(self, texts: Sequence[str]) -> Vectors:
        """Sentences into unit vectors (n, 512)."""
        ids = self._tokenizer(list(texts))
        return self._embed(lambda batch: normalize(self._model.encode_text(batch).float()), ids)

    def embed_images(self, images: Images) -> Vectors:
        """RGB pictures (n, 224, 224, 3) into unit vectors (n, 512)."""
        return self._embed(self._image_tower, torch.tensor(np.ascontiguousarray(images)))

    def _embed(self, tower: Callable[[torch.Tensor], torch.Tensor], inputs: torch.Tensor) -> Vectors:
        vectors = np.empty((len(inputs), WIDTH), np.float32)
        # Kernels are chosen by shape and round differently, so every batch is filled to one size.
        batch = inputs.new_zeros((_BATCH, *inputs.shape[1:]), device=self._device)
        with self._turn, torch.inference_mode():
            for at in range(0, len(inputs), _BATCH):
                part = inputs[at : at + _BATCH]
                batch[: len(part)] = part
                vectors[at : at + _BATCH] = tower(batch)[: len(part)].cpu().numpy()
        # Some cards get half precision wrong without an error.
        if not np.isfinite(vectors).all():
            raise RuntimeError("its results are not numbers")
        return vectors


class ImageTower(torch.nn.Module):
    """RGB bytes (n, 224, 224, 3) into vectors. Takes over the image half of `model`."""

    def __init__(self, model: open_clip.CLIP) -> None:
        super().__init__()
        self.visual = model.visual
        blocks = self.visual.transformer.resblocks
        blocks[-1] = _ClassTokenBlock(blocks[-1])
        self.mean = torch.nn.Buffer(255 * torch.tensor(open_clip.OPENAI_DATASET_MEAN).view(3, 1, 1))
        self.std = torch.nn.Buffer(255 * torch.tensor(open_clip.OPENAI_DATASET_STD).view(3, 1, 1))

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        """Unit vectors (n, 512)."""
        pixels = (images.permute(0, 3, 1, 2).to(self.mean.dtype) - self.mean) / self.std
        return normalize(self.visual(pixels).float())


class _ClassTokenBlock(torch.nn.Module):
    """The last block, worked out for the one token of fifty that is read afterwards."""

    def __init__(self, block: open_clip.transformer.ResidualAttentionBlock) -> None:
        super().__init__()
        self.block = block

    def forward(self, tokens: torch.Tensor, attn_mask: None = None) -> torch.Tensor:
        normed = self.block.ln_1(tokens)
        first = tokens[:, :1] + self.block.attention(normed[:, :1], normed, normed)
        return torch.add(first, self.block.mlp(self.block.ln_2(first)))


class TextTower(torch.nn.Module):
    """Token ids (n, length) into vectors. A sentence is far shorter than the 77 that open_clip pads it to."""

    def __init__(self, model: open_clip.CLIP) -> None:
        super().__init__()
        self.tokens, self.positions = model.token_embedding, model.positional_embedding
        self.transformer, self.mask = model.transformer, torch.nn.Buffer(model.attn_mask)
        self.norm, self.projection = model.ln_final, model.text_projection

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        """Unit vectors (n, 512), read at the last token."""
        length = ids.shape[1]
        states = self.transformer(self.tokens(ids) + self.positions[:length], self.mask[:length, :length])
        return normalize(self.norm(states[:, -1]) @ self.projection)
