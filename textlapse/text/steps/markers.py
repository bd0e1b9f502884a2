"""The numbers and bullets that people put before a step."""

import re
from itertools import groupby

_NUMBER_WORDS = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_DASH = r"[\u2013\u2014-]"
_NUMBER = re.compile(
    rf"(?i:step) ?#?(?:\d{{1,4}}[a-z]?|(?i:{_NUMBER_WORDS}))(?: of \d+)?"
    rf"(?: ?(?:[.:)]|{_DASH})+|$|\s+(?![a-z]))"
    r"|\d{1,2}(?:\.\d{1,2})+(?:\.\s|\s+(?=[A-Z][a-z]+ [a-z]))"
    rf"|[#(\[]?\d{{1,4}}[a-z]?(?:\.?[)\]]|\.{_DASH}|[.:](?![\d.])| ?{_DASH}\s(?!\d))"
    # A video's chapters, as its description lists them.
    rf"|[(\[]?(?:\d\d?:)?\d\d?:\d\d[)\]]?(?: {_DASH})?\s+(?=[A-Z][a-z])"
    r"|#\d{1,3}\s|\d{1,4}(?:\t|$)|\d{1,2}\ufe0f?\u20e3|[\u2460-\u2473\u2776-\u2793]"
)
_LETTER = re.compile(r"\(?(?:[a-zA-Z]|[ivx]{2,4}|[IVX]{2,4})[.)]\s")
# Word's plain text has letters and question marks where the document had a symbol font's bullets.
_INNER_BULLET = r"o\t|[o§] +(?=[A-Z])|§\t"
_BULLET = re.compile(
    r"(?:[-*+\u2013\u2014]\s+)?\[[ xX]?\]\s|[-*+\u2013\u2014]\s|-(?=[A-Za-z])|-?->|=>"
    rf"|{_INNER_BULLET}|[?Øü]\s+(?=\w)"
    r"|[•·‣\u2043∙→⇒\u25a0-\u25ff☐☑★✅✓✔➔➡➢➤👉🔸🔹]\ufe0f?"
)
_INLINE_NUMBER = re.compile(r"(?:^|(?<=[\s.;,]))(?:(?i:step) (\d+) ?[.:)-]|\(?(\d+)\)|(\d+)\.(?!\d))")


def without_number(line: str) -> str | None:
    """What follows "1.", "1)", "Step 1:" and the like; None if the line has no number."""
    match = _NUMBER.match(line) or _LETTER.match(line)
    if not match:
        return None
    rest = line[match.end() :].strip()
    # "1. Step 1: Chop" is numbered twice.
    again = _NUMBER.match(rest) if rest[:4].lower() == "step" else None
    return rest[again.end() :].strip() if again else rest


def without_bullet(line: str) -> str | None:
    """What follows a bullet or a tick box; None if the line has neither."""
    match = _BULLET.match(line)
    return line[match.end() :].strip() if match else None


def is_inner(line: str) -> bool:
    """Whether a line's marker is one that lists use inside other lists."""
    return bool(_LETTER.match(line) or re.match(_INNER_BULLET, line))


def one_item_a_line(lines: list[str]) -> list[str]:
    """Split inline lists ("1. Chop 2. Fry"), and add the missing stop to bare numbers ("1 Chop")."""
    runs = (list(run) for _, run in groupby(lines, key=bool))
    lines = [
        part for run in runs for line in _split_wrapped_inline_list(run) for part in _split_inline_list(line)
    ]
    bare = {at: m for at, line in enumerate(lines) if (m := re.match(r"\s*(\d+) +(?=[A-Z][a-z])", line))}
    # "1 Chop", "2 Fry", "3 Bake" count up, which "2 Eggs", "1 Onion" do not.
    if len(bare) > 2 and [int(m[1]) for m in bare.values()] == list(range(1, len(bare) + 1)):
        for at, match in bare.items():
            lines[at] = f"{match[1]}. {lines[at][match.end() :]}"
    return lines


def _split_wrapped_inline_list(run: list[str]) -> list[str]:
    """The items of a paragraph in which they were run together and then wrapped; else its lines."""
    first = next((at for at, line in enumerate(run) if _INLINE_NUMBER.search(line)), len(run))
    lines = [line.strip() for line in run[first:]]
    if any(line[0] in "#*>|" or without_bullet(line) for line in lines if line):
        return run
    items = _split_inline_list(" ".join(lines))
    gained = sum(bool(_INLINE_NUMBER.match(item)) for item in items) - sum(
        bool(_INLINE_NUMBER.match(line)) for line in lines
    )
    # One more item could be a number that ends a sentence, unless every item ends in a full stop.
    is_sure = gained > 1 or (gained == 1 and all(item.endswith(".") for item in items))
    return run[:first] + items if is_sure and all(map(without_number, items[1:])) and items[1:] else run


def _split_inline_list(line: str) -> list[str]:
    if line.lstrip().startswith("•") and line.count("•") > 1:
        return [f"• {item}" for item in line.split("•")[1:]]
    numbers = [(int((m[1] or m[2] or m[3])[:9]), m) for m in _INLINE_NUMBER.finditer(line)]
    if len(numbers) < 2:
        return [line]
    starts: list[int] = []
    # A list starts at 1, unless this line carries on from the one before.
    wanted = numbers[0][0] if numbers[0][1].start() == 0 else 1
    style = None
    for index, (number, match) in enumerate(numbers):
        if number != wanted or style not in (None, match.lastindex):
            continue
        before = line[max(0, match.start() - 20) : match.start()].rstrip()
        repeated = index + 1 < len(numbers) and numbers[index + 1][0] == number
        # In "gas mark 2. 2. Bake" the second is the marker, and in "divide into 2. Roll" neither is.
        is_value = match[3] and re.search(r"(?i)\b(?:at|by|for|into|mark|of|serves|step|to)$", before)
        if repeated or match.end() == len(line) or (is_value and (not starts or len(numbers) == 2)):
            continue
        starts.append(match.start())
        wanted, style = wanted + 1, match.lastindex
    if len(starts) < 2:
        return [line]
    parts = [line[start:end] for start, end in zip([0, *starts], [*starts, None], strict=True)]
    return [re.sub(r"(?:[,;](?: and| then)?)? ?$", "", part) for part in parts if part.strip()]
