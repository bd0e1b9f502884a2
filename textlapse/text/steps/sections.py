"""Leaving out the sections of a document that are not its method: ingredients, notes and the like."""

from textlapse.text.steps.blocks import Block, Kind, grouped, majority
from textlapse.text.steps.wording import Section, has_imperative, is_imperative, is_supply, section_named


def method_blocks(blocks: list[Block]) -> tuple[list[Block], bool]:
    """The blocks that may hold steps, and whether a heading names them as the method."""
    sections = _sections(blocks)
    has_method_heading = any(name is Section.METHOD and len(part) > 1 for name, part in sections)
    kept: list[Block] = []
    for name, part in sections:
        if name is Section.METHOD or (name is None and not has_method_heading):
            kept += part
        elif name is None:
            # Beside a named method, "Baking" carries it on; an introduction that gives advice does not.
            if majority(part if kept else [b for b in part if b.kind is Kind.NUMBERED], has_imperative):
                kept += part
        elif not has_method_heading and (rest := _after_first_list(part, name)):
            # With no heading over the method, it starts where the list above it ends.
            has_steps = any(block.kind is Kind.NUMBERED for block in kept) or majority(kept, is_imperative)
            if name is Section.SUPPLIES or not has_steps:
                kept = kept + rest if has_steps and len(kept) > 2 else rest
    return kept, has_method_heading


def _sections(blocks: list[Block]) -> list[tuple[Section | None, list[Block]]]:
    sections: list[tuple[Section | None, list[Block]]] = []
    for block in blocks:
        name = section_named(block.text) if block.kind is Kind.HEADING else None
        current, part = sections[-1] if sections else (None, [])
        # Under "Ingredients", "For the sauce" is still ingredients; a heading of the same rank is not.
        if not part or name or (block.level and (current is None or block.level <= part[0].level)):
            sections.append((name, [block]))
        else:
            part.append(block)
    return sections


def _after_first_list(part: list[Block], section: Section) -> list[Block]:
    start = 0
    is_first = True
    for group in grouped(part):
        kind = group[0].kind
        if section is Section.ASIDE:
            if kind is Kind.NUMBERED and not is_first:
                return part[start:]
        elif not is_first and kind is not Kind.HEADING and not are_supplies(group):
            return part[start:]
        elif kind is Kind.PROSE:
            commands = [has_imperative(block.text) for block in group]
            remaining = sum(commands)
            for index in range(1, len(group)):
                remaining -= commands[index - 1]
                if (
                    commands[index]
                    and not is_supply(group[index].text)
                    and 2 * remaining > len(group) - index
                ):
                    return part[start + index :]
        is_first &= kind is Kind.HEADING
        start += len(group)
    return []


def are_supplies(group: list[Block]) -> bool:
    """Whether a group of blocks is a list of ingredients or tools."""
    return (
        all(block.text for block in group)
        and majority(group, is_supply)
        and not majority(group, is_imperative)
    )
