"""The block structure of a document: headings, list items and paragraphs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

# Plain text has no heading levels. A usual section's name outranks any other label, and "######" both.
SECTION_LEVEL = 7
LABEL_LEVEL = 8


class Kind(Enum):
    """What a block is. An aside is a quotation, a tip or metadata such as "Serves 4"."""

    HEADING = auto()
    NUMBERED = auto()
    BULLET = auto()
    PROSE = auto()
    ASIDE = auto()


@dataclass
class Block:
    """A heading, a list item or a paragraph, on one line and without its marker."""

    kind: Kind
    text: str
    indent: float = 0
    """In columns. An item marked "a)" or the like counts half a column more, to sit inside another."""
    level: int = 0
    """Of a heading, from 1. A numbered block has one if it was written as a heading."""
    follows_gap: bool = True

    @property
    def is_item(self) -> bool:
        """Whether the block is an item of a list."""
        return self.kind in (Kind.NUMBERED, Kind.BULLET)


def majority(blocks: Sequence[Block], test: Callable[[str], bool]) -> bool:
    """Whether more than half of the blocks, headings apart, pass a test."""
    results = [test(block.text) for block in blocks if block.kind is not Kind.HEADING]
    return 2 * sum(results) > len(results)


def grouped(blocks: Sequence[Block]) -> list[list[Block]]:
    """The blocks, grouped into lists and runs of adjacent lines."""
    groups = [[block] for block in blocks[:1]]
    for block in blocks[1:]:
        group = groups[-1]
        # A blank line ends a tight list, but not a loose one, in CommonMark's terms.
        is_tight = block.kind is Kind.PROSE or (len(group) > 1 and not group[1].follows_gap)
        is_nested = group[0].is_item and block.indent > group[0].indent
        if is_nested or (block.kind is group[0].kind and not (block.follows_gap and is_tight)):
            group.append(block)
        else:
            groups.append([block])
    return groups
