"""Virtual users: a small character LSTM for each interest, which learns to write posts that like it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from pydantic import PositiveFloat, PositiveInt
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from features.settings import Settings
from features.store import Store
from features.train.loop import descend

# No template has a noun of its own.
_TEMPLATES = (
    "I love it when {}",
    "So good, {}",
    "Wonderful to see {}",
    "{}, awesome",
    "I really enjoy how {}",
)
_MOST_CAPTIONS = 400
_MOST_CHARACTERS = 100
_BATCH = 16
_END = "\n"
_PADDING = -100


class Users(Settings, frozen=True):
    interests: dict[str, int]
    """MSR-VTT's category number for each."""
    posts: PositiveInt
    units: PositiveInt
    epochs: PositiveInt
    temperature: PositiveFloat


@dataclass(frozen=True)
class User:
    name: str
    category: str
    captions: tuple[str, ...]


def users(store: Store, interests: Mapping[str, int]) -> Iterator[User]:
    """One for each interest that has captioned training clips."""
    clips, captions = (
        store.table("videos").query("layout == 'msrvtt' and split == 'train'"),
        store.table("captions"),
    )
    for name, category in interests.items():
        own = captions.sentence[captions.video.isin(clips.video[clips.category == str(category)])]
        if len(own):
            yield User(name, str(category), tuple(own))


def write_posts(user: User, settings: Users, seed: int) -> tuple[list[str], float]:
    """The user's posts, and the last epoch's loss in nats per character."""
    random = np.random.default_rng(seed)
    captions = [" ".join(caption.split()) for caption in random.permutation(user.captions)[:_MOST_CAPTIONS]]
    texts = [random.choice(_TEMPLATES).format(caption)[:_MOST_CHARACTERS] for caption in captions]
    alphabet = sorted({_END, *"".join(texts)})
    # Sums differ in their last bits with the number of threads, and sampling would magnify that.
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        writer = _CharacterLstm(alphabet, settings.units, torch.Generator().manual_seed(seed))
        loss = writer.learn(texts, settings.epochs)
        return writer.write(settings.posts, settings.temperature), loss
    finally:
        torch.set_num_threads(threads)


class _CharacterLstm(torch.nn.Module):
    def __init__(self, alphabet: Sequence[str], units: int, random: torch.Generator) -> None:
        super().__init__()
        self.alphabet, self.random = alphabet, random
        self.embedding = torch.nn.Embedding(len(alphabet), 32)
        self.lstm = torch.nn.LSTM(32, units, batch_first=True)
        self.head = torch.nn.Linear(units, len(alphabet))
        # Drawn again from a generator that no other task in the process shares.
        for values in self.parameters():
            bound = 1.0 if values is self.embedding.weight else units**-0.5
            torch.nn.init.uniform_(values, -bound, bound, generator=random)

    def learn(self, texts: Sequence[str], epochs: int) -> float:
        """It keeps its last epoch and holds nothing out, so it has no use for `loop.fit`."""
        coded = [torch.tensor([*map(self.alphabet.index, f"{_END}{text}{_END}")]) for text in texts]
        optimiser = torch.optim.Adam(self.parameters(), 1e-2)
        for _ in range(epochs):
            losses = []
            for batch in torch.split(torch.randperm(len(coded), generator=self.random), _BATCH):
                text = pad_sequence([coded[row] for row in batch.tolist()], True, _PADDING)
                states, _ = self.lstm(self.embedding(text[:, :-1].clamp(min=0)))
                loss = cross_entropy(self.head(states).mT, text[:, 1:], ignore_index=_PADDING)
                losses.append(descend(optimiser, loss, max_norm=1.0))
        return float(np.mean(losses))

    @torch.no_grad()
    def write(self, count: int, temperature: float) -> list[str]:
        written, state = [torch.full((count, 1), self.alphabet.index(_END))], None
        for _ in range(_MOST_CHARACTERS):
            output, state = self.lstm(self.embedding(written[-1]), state)
            probabilities = torch.softmax(self.head(output[:, 0]) / temperature, dim=1)
            written.append(torch.multinomial(probabilities, 1, generator=self.random))
        rows = torch.cat(written[1:], dim=1).tolist()
        return ["".join(self.alphabet[code] for code in row).partition(_END)[0] for row in rows]
