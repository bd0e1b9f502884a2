"""Choosing, from the blocks of a document, the steps that a person would read in it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby

from textlapse.text.layout import LABEL_LEVEL, Block, Kind
from textlapse.text.phrases import listed_parts
from textlapse.text.splitting import has_words, whole_sentences
from textlapse.text.wording import (
    Section,
    instructs,
    is_aside,
    is_command,
    is_finished,
    is_supply,
    section_named,
)

_ITEMS = (Kind.NUMBERED, Kind.BULLET)


def steps_of(document: list[Block]) -> list[str]:
    document = [block for block in document if has_words(block.text) or block.kind is Kind.NUMBERED]
    body = _with_plain_headings([block for block in document if not _is_aside(block)])
    method, is_named = _method(body)
    folded = [block for block in _folded(_with_step_headings(method)) if has_words(block.text)]
    chosen = _chosen(folded, is_named=is_named)
    if not chosen:
        # Headings alone, or a phrase that happens to read like a label, are still what the person asked for.
        headings = [block for block in body if block.kind is Kind.HEADING]
        if len(document) > 1 and (len(headings) < len(body) or any(section_named(h.text) for h in headings)):
            return []
        deepest = max((block.level for block in headings), default=0)
        chosen = [block for block in headings or document if block.level == deepest and has_words(block.text)]
    if len(chosen) == 1 and chosen[0].kind is Kind.PROSE:
        parts = whole_sentences(chosen[0].text)
        return (
            [part for part in parts if not is_aside(part)] or parts if parts[1:] else listed_parts(parts[0])
        )
    return [block.text for block in chosen]


def joined(lead: str, more: str) -> str:
    """Two parts of one step as one line."""
    if not lead or not more:
        return lead or more
    if is_finished(lead) or lead.endswith((":", ",", ";")):
        return f"{lead} {more}"
    return f"{lead}{'.' if more[0].isupper() else ','} {more}"


def _is_aside(block: Block) -> bool:
    return block.kind is Kind.ASIDE or (block.kind is not Kind.NUMBERED and is_aside(block.text))


def _mostly(blocks: Sequence[Block], test: Callable[[str], bool]) -> bool:
    return 2 * sum(test(block.text) for block in blocks) > len(blocks)


def _with_plain_headings(body: list[Block]) -> list[Block]:
    """Mark the titles and section names that nothing but their wording and place sets apart."""
    text = [block for block in body if block.kind is not Kind.HEADING]
    is_written_out = {
        skip: _mostly(text[skip:], lambda line: is_finished(line) or is_command(line)) for skip in (0, 1)
    }
    marked = list(body)
    for index, (block, below) in enumerate(zip(body, body[1:], strict=False)):
        line = block.text
        if block.kind is not Kind.PROSE or line[0].islower() or line.endswith((".", ",")):
            continue
        if index == 0 and len(line.split()) <= 12 and not is_command(line, plainly=True):
            stands_out = below.follows_gap and any(not later.follows_gap for later in body[2:])
            stands_out |= line.lower().startswith("how to ") or (line.isupper() and not below.text.isupper())
            is_title = is_written_out[1] and not is_finished(line) and not is_supply(below.text)
            is_title &= not is_command(line) or (
                is_finished(below.text) and (below.follows_gap or line.istitle())
            )
            if stands_out or is_title or below.kind is not Kind.PROSE:
                marked[index] = replace(block, kind=Kind.HEADING, level=LABEL_LEVEL)
        elif len(line.split()) <= 5 and not is_finished(line) and not is_command(line) and line[0].isalpha():
            is_label = line.startswith("For the ") or (line.isupper() and not below.text.isupper())
            leads = below.kind in _ITEMS or (
                block.follows_gap and is_written_out[0] and instructs(below.text)
            )
            if (is_label or leads) and body[index - 1].text and not body[index - 1].level == LABEL_LEVEL:
                marked[index] = replace(block, kind=Kind.HEADING, level=LABEL_LEVEL)
    return marked


def _method(body: list[Block]) -> tuple[list[Block], bool]:
    """The blocks that are not supplies or notes, and whether a heading names them as the method."""
    placed: list[tuple[Section | None, Block]] = []
    section: Section | None = None
    level = 0
    for block in body:
        named = section_named(block.text) if block.kind is Kind.HEADING else None
        # Under "Ingredients", "For the sauce" is still ingredients; a heading of the same rank is not.
        if named or (block.level and block.level <= level):
            # "## Sauce" after "## Method" carries the method on, unless the method had parts of its own.
            section, level = named, block.level if named else 0
        placed.append((section, block))
    parts = [
        (name, [block for _, block in group]) for name, group in groupby(placed, key=lambda pair: pair[0])
    ]
    has_method = any(name is Section.METHOD and part[1:] for name, part in parts)
    kept: list[Block] = []
    for name, part in parts:
        if name is Section.METHOD:
            kept += part
        elif name is None:
            # Beside a named method, other sections count only if they too are lists of things to do.
            items = [block for block in part if block.kind is Kind.NUMBERED]
            if not has_method or (
                items and _mostly(items, instructs) and (kept or not _is_repeated(items, body))
            ):
                kept += part
        elif not has_method and (name is Section.SUPPLIES or not _has_steps(kept)):
            # With no heading over the method, it starts where the list above it ends.
            rest = _after_first_list(part, name)
            kept = kept + rest if _has_steps(kept) else rest
    return kept, has_method


def _is_repeated(items: list[Block], body: list[Block]) -> bool:
    """Whether a list is a table of contents: its entries come again below."""
    texts = [block.text for block in body]
    return texts.count(items[0].text) > 1


def _has_steps(blocks: list[Block]) -> bool:
    text = [block for block in blocks if block.kind is not Kind.HEADING]
    return any(block.kind in _ITEMS for block in text) or _mostly(text, is_command)


def _groups(blocks: list[Block]) -> list[list[Block]]:
    """The blocks in lists and runs of lines."""
    groups: list[list[Block]] = []
    for block in blocks:
        first = groups[-1][0] if groups else None
        inside = first and first.kind in _ITEMS and block.indent > first.indent
        # A blank line ends a list only if its items are not all spaced out.
        is_tight = first and len(groups[-1]) > 1 and not groups[-1][1].follows_gap
        parted = block.follows_gap and (is_tight or block.kind is Kind.PROSE)
        if first and (inside or (block.kind is first.kind and not parted)):
            groups[-1].append(block)
        else:
            groups.append([block])
    return groups


def _after_first_list(part: list[Block], section: Section) -> list[Block]:
    seen = 0
    for group in _groups(part):
        if group[0].kind is not Kind.HEADING:
            is_first = all(block.kind is Kind.HEADING for block in part[:seen])
            if section is Section.ASIDE:
                if group[0].kind is Kind.NUMBERED and not is_first:
                    return part[seen:]
            elif not is_first and not _mostly(group, lambda text: bool(text) and is_supply(text)):
                return part[seen:]
            elif group[0].kind is Kind.PROSE:
                for index, block in enumerate(group):
                    if is_command(block.text) and not is_supply(block.text) and index:
                        return part[seen + index :]
        seen += len(group)
    return []


def _with_step_headings(blocks: list[Block]) -> list[Block]:
    """Make steps of headings such as "Chop the onions" that have prose, not a list of steps, under them."""
    headed = [
        index
        for index, block in enumerate(blocks[:-1])
        if block.kind is Kind.HEADING
        and blocks[index + 1].kind is Kind.PROSE
        and not section_named(block.text)
    ]
    if any(block.kind is Kind.NUMBERED for block in blocks):
        return blocks
    for level in sorted({blocks[index].level for index in headed}, reverse=True):
        peers = {index for index in headed if blocks[index].level == level}
        if len(peers) > 1 and _mostly([blocks[index] for index in peers], is_command):
            return [replace(b, kind=Kind.NUMBERED) if at in peers else b for at, b in enumerate(blocks)]
    return blocks


def _folded(blocks: list[Block]) -> list[Block]:
    """Join each item with what is nested under it, or drop it if it only names a group of steps."""
    folded: list[Block] = []
    index = 0
    had_body = False
    while index < len(blocks):
        block = blocks[index]
        end = _end_of_item(blocks, index, had_body=had_body) if block.kind in _ITEMS else index + 1
        inner = blocks[index + 1 : end]
        items = [child for child in inner if child.kind in _ITEMS]
        is_name = len(block.text.split()) <= 4 and not is_command(block.text) and not is_finished(block.text)
        has_own_steps = block.level and any(child.kind is Kind.NUMBERED for child in items)
        if items and (has_own_steps or (block.text and is_name and inner[0].kind in _ITEMS)):
            steps = [child for child in _folded(inner) if child.kind in _ITEMS]
            folded += [replace(child, kind=block.kind) for child in steps]
        else:
            text = block.text
            for child in inner:
                text = joined(text, child.text)
            folded.append(replace(block, text=text))
        if block.kind is Kind.NUMBERED:
            had_body = any(child.kind is Kind.PROSE and child.indent <= block.indent for child in inner)
        index = end
    return folded


def _end_of_item(blocks: list[Block], start: int, *, had_body: bool) -> int:
    item = blocks[start]
    end = start + 1
    if item.level:
        while end < len(blocks) and not 0 < blocks[end].level <= item.level:
            end += 1
        return end
    while end < len(blocks) and blocks[end].indent > item.indent + 2 * (
        blocks[end].kind is item.kind is Kind.BULLET
    ):
        if blocks[end].level or (blocks[end].kind is item.kind and blocks[end].indent == item.indent + 2):
            break  # " 9." above "10." is only aligned.
        end += 1
    if item.kind is Kind.BULLET:
        return end
    # What stands between two numbered steps belongs to the first, indented or not.
    last = end
    while last < len(blocks) and blocks[last].kind in (Kind.PROSE, Kind.BULLET):
        last += 1
    if last < len(blocks) and blocks[last].kind is Kind.NUMBERED:
        return last
    return min(last, end + 1) if had_body or not item.text else end


def _chosen(blocks: list[Block], *, is_named: bool) -> list[Block]:
    """Leave out the headings, and the introduction, supplies and last words around the steps."""
    text = [block for block in blocks if block.kind is not Kind.HEADING]
    groups = [group for group in _groups(blocks) if group[0].kind is not Kind.HEADING]
    doing = [_mostly(group, lambda line: instructs(line) and not is_supply(line)) for group in groups]
    numbered = [at for at, group in enumerate(groups) if group[0].kind is Kind.NUMBERED]
    # A list of nouns above instructions is what they need.
    is_list = [
        _mostly(group, is_supply)
        and not _mostly(group, is_command)
        and (any(doing[at + 1 :]) or (at not in numbered and at < max(numbered, default=0)))
        and not any(doing[:at] if group[0].kind is Kind.NUMBERED else [])
        for at, group in enumerate(groups)
    ]
    for kind in _ITEMS:
        lists = [at for at, group in enumerate(groups) if group[0].kind is kind and not is_list[at]]
        size = sum(len(groups[at]) for at in lists)
        is_minor = (
            kind is Kind.BULLET and sum(len(g) for g, d in zip(groups, doing, strict=True) if d) > 2 * size
        )
        if lists and (size > 1 or len(text) <= 2) and not is_minor:
            within = range(0 if is_named else lists[0], len(groups) if is_named else lists[-1])
            keep = [at for at in range(len(groups)) if at in lists or (at in within and doing[at])]
            return [
                block for at in keep for block in groups[at] if block.kind in _ITEMS or block.text[-1] != ":"
            ]
    kept = [
        block
        for at, group in enumerate(groups)
        if not (is_list[at] and (len(group) > 1 or (not any(doing[:at]) and not group[0].text[0].isalpha())))
        for block in group
    ]
    if not is_named and blocks and blocks[0].kind is Kind.HEADING and _mostly(kept, instructs):
        kept = kept[next(at for at, block in enumerate(kept) if instructs(block.text)) :]
    return kept
