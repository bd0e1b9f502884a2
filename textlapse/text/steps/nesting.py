"""Flattening nested lists: each item is joined with its children."""

from dataclasses import replace
from functools import reduce

from textlapse.text.steps.blocks import Block, Kind
from textlapse.text.steps.wording import ends_sentence, is_imperative


def flatten(blocks: list[Block]) -> list[Block]:
    """The blocks with nothing nested. An item that only names a group of steps gives way to them."""
    flat: list[Block] = []
    start = 0
    had_body = False
    while start < len(blocks):
        block = blocks[start]
        end = _end_of_item(blocks, start, had_body=had_body) if block.is_item else start + 1
        inner = blocks[start + 1 : end]
        if _names_a_group(block, inner):
            flat += [replace(b, kind=block.kind, indent=block.indent) for b in flatten(inner) if b.is_item]
        else:
            flat.append(replace(block, text=reduce(join_parts, (child.text for child in inner), block.text)))
        if block.kind is Kind.NUMBERED:
            had_body = any(child.kind is Kind.PROSE and child.indent <= block.indent for child in inner)
        start = end
    return flat


def join_parts(lead: str, more: str) -> str:
    """Two parts of one step as one line."""
    if not lead or not more:
        return lead or more
    if ends_sentence(lead) or lead.endswith((":", ",", ";")):
        return f"{lead} {more}"
    return f"{lead}{'.' if more[0].isupper() else ','} {more}"


def _names_a_group(item: Block, inner: list[Block]) -> bool:
    if item.level and any(child.kind is Kind.NUMBERED for child in inner):
        return True
    is_name = (
        0 < len(item.text.split()) <= 4 and not is_imperative(item.text) and not ends_sentence(item.text)
    )
    return is_name and bool(inner) and inner[0].is_item


def _end_of_item(blocks: list[Block], start: int, *, had_body: bool) -> int:
    item = blocks[start]
    end = start + 1
    while end < len(blocks) and _is_inside(blocks[end], item):
        end += 1
    if item.kind is Kind.BULLET or item.level:
        return end
    # What stands between two numbered steps belongs to the first, indented or not.
    last = end
    while last < len(blocks) and blocks[last].kind in (Kind.PROSE, Kind.BULLET):
        last += 1
    if last < len(blocks) and blocks[last].kind is Kind.NUMBERED:
        return last
    return min(last, end + 1) if had_body or not item.text else end


def _is_inside(block: Block, item: Block) -> bool:
    if item.level:
        return not 0 < block.level <= item.level
    # One column is only alignment, as with " 9." above "10.".
    is_aligned = block.kind is item.kind and block.indent == item.indent + 1
    return block.indent > item.indent and not is_aligned and not block.level
