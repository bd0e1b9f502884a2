"""CLIP's two towers in torch: what runs on a GPU, and what is converted for the CPU."""

from pathlib import Path

import open_clip
import torch
from torch.nn.functional import normalize

ARCHITECTURE = "ViT-B-32-quickgelu"


def load_model(weights: Path) -> torch.nn.Module:
    model: torch.nn.Module = open_clip.create_model(ARCHITECTURE, pretrained=str(weights))
    return model.eval().requires_grad_(False)


class ImageTower(torch.nn.Module):
    """RGB bytes (n, 224, 224, 3) into vectors."""

    def __init__(self, model: open_clip.CLIP) -> None:
        super().__init__()
        self.visual = model.visual
        self.mean = torch.nn.Buffer(255 * torch.tensor(open_clip.OPENAI_DATASET_MEAN).view(3, 1, 1))
        self.std = torch.nn.Buffer(255 * torch.tensor(open_clip.OPENAI_DATASET_STD).view(3, 1, 1))

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        pixels = (images.permute(0, 3, 1, 2).to(self.mean.dtype) - self.mean) / self.std
        return normalize(self.visual(pixels).float())


class TextTower(torch.nn.Module):
    """Token ids (n, length), unpadded, into vectors."""

    def __init__(self, model: open_clip.CLIP) -> None:
        super().__init__()
        self.tokens, self.positions = model.token_embedding, model.positional_embedding
        self.transformer, self.mask = model.transformer, torch.nn.Buffer(model.attn_mask)
        self.norm, self.projection = model.ln_final, model.text_projection

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        length = ids.shape[1]
        states = self.transformer(self.tokens(ids) + self.positions[:length], self.mask[:length, :length])
        return normalize((self.norm(states[:, -1]) @ self.projection).float())
