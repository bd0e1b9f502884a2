"""CLIP's tokens without importing open_clip, which takes seconds."""

import html
from collections.abc import Mapping
from pathlib import Path

from tokenizers import Regex, Tokenizer, models, pre_tokenizers

_START, _END = 49406, 49407
_CONTEXT = 77
_WORD = r"(?i)'s|'t|'re|'ve|'m|'ll|'d|\p{L}+|\p{N}|[^\s\p{L}\p{N}]+"


def describe(vocabulary: dict[str, int], merge_ranks: Mapping[tuple[str, str], int]) -> str:
    """The text of a `tokenizer.json` with open_clip's tables."""
    merges = sorted(merge_ranks, key=merge_ranks.__getitem__)
    tokenizer = Tokenizer(models.BPE(vocabulary, merges, end_of_word_suffix="</w>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(Regex(_WORD), "removed", invert=True),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    return tokenizer.to_str()


class ClipTokenizer:
    """Byte-pair encoding by the `tokenizers` library, from the file that `describe` gave."""

    def __init__(self, description: Path) -> None:
        self._pieces = Tokenizer.from_file(str(description))

    def __call__(self, text: str) -> list[int]:
        """The ids with their two markers, cut to the length that the model reads, and not padded."""
        return [_START, *self._pieces.encode(_clean(text)).ids[: _CONTEXT - 2], _END]


def _clean(text: str) -> str:
    # Plain text has nothing for ftfy to mend, and need not wait for its import.
    if not (text.isascii() and text.isprintable()) or "&" in text:
        import ftfy

        text = html.unescape(html.unescape(ftfy.fix_text(text)))
    return " ".join(text.split()).lower()
