"""Reading the layout of plain text or Markdown: its headings, list items and paragraphs.

A CommonMark parser will not do for blocks. In text as people type it, "2." starts a list under a paragraph,
"1.Chop" is an item, and a row of tildes is an underline and opens no code fence.
"""

import re
from collections.abc import Callable
from itertools import groupby

from textlapse.text.steps.blocks import LABEL_LEVEL, SECTION_LEVEL, Block, Kind
from textlapse.text.steps.markers import is_inner, one_item_a_line, without_bullet, without_number
from textlapse.text.steps.wording import (
    Section,
    ends_sentence,
    has_imperative,
    is_aside,
    is_imperative,
    section_named,
)
from textlapse.text.steps.wrapping import unwrap
from textlapse.text.vocabulary import LINKING_WORDS


def caption_lines(text: str) -> list[str]:
    """The lines of a text that is only lower-case lines with no full stops, else nothing.

    Nothing in such a text is a heading or a wrapped line, whatever its words suggest.
    """
    runs = _runs(text.splitlines())
    lines = [line.strip() for run in runs for line in run]
    is_even = len(lines) > 1 and len(runs) in (1, len(lines))
    is_bare = not any(line[0].isupper() or line[-1] in ".,:" or line == "ingredients" for line in lines)
    return lines if is_even and is_bare and not any(map(_block_by_markup, one_item_a_line(lines))) else []


def parse_blocks(text: str, clean: Callable[[str], str]) -> list[Block]:
    """The blocks of a text. `clean` takes the markup out of a line."""
    found: list[Block] = []
    runs = _runs(one_item_a_line(_content_lines(text)))
    for run in runs:
        for index, block in enumerate(_run_blocks(run, clean, has_blank_lines=len(runs) > 1)):
            block.text, block.follows_gap = clean(block.text), index == 0
            found.append(block)
    return found


def _content_lines(text: str) -> list[str]:
    """The lines without front matter, comments, code and link targets, and with headings in one form."""
    text = re.sub(r"\A\s*(---|\+\+\+) *\n[\w\"-]+ ?[:=].*?\n(?:\1|\.\.\.) *$", "", text, flags=re.S | re.M)
    text = re.sub(r"<!--.*?(?:-->|\Z)", "", text, flags=re.S)
    fence = r"^[ \t]*(```|~~~).*?\n(.*?)^[ \t]*\1"
    # A text that is all one fence was copied with its frame.
    whole = re.fullmatch(fence, text.strip(), flags=re.S | re.M)
    text = whole[2] if whole and whole[1] not in whole[2] else re.sub(fence, "", text, flags=re.S | re.M)
    # Google Docs escapes the numbers that were typed by hand.
    text = re.sub(r"(?m)^([ \t]*\d+)\\([.)])", r"\1\2", _without_footnotes(text))
    lines = [line.rstrip().removesuffix("\\") for line in text.splitlines()]
    if all(line.lstrip().startswith(">") for line in lines if line):
        lines = [line.lstrip(" >") for line in lines]
    for index, line in enumerate(lines):
        if re.fullmatch(r"\s*(?:[-=*_~] ?){3,}", line):
            above = lines[index - 1].strip() if index else ""
            underlines = (
                above and line[0] in "=-" and not ends_sentence(above) and _block_by_markup(above) is None
            )
            if underlines and (index < 2 or not lines[index - 2].strip()):
                lines[index - 1] = f"{'#' if line[0] == '=' else '##'} {above}"
            lines[index] = ""
        elif re.match(r"\s*\[[^][]+\]:\s", line):
            lines[index] = ""
    return lines


def _without_footnotes(text: str) -> str:
    """Exports put "[1]" or "[a]" after a word, and the footnote or comment on a line that starts so."""
    label = r"\[(?:\d{1,3}|[a-z])\]"
    note, marks = rf"(?m)^({label})(?!:).*", rf"(?<=[^\s\]])(?:{label})+(?![(\[])"
    if not (first := re.search(note, text)):
        return text
    body, notes = text[: first.start()], text[first.start() :]
    labels = set(re.findall(note, notes))
    # A list may be numbered so too. Notes stand apart from the text, which has marked every one of them.
    is_apart = re.search(r"\n[_\W]*\n\Z", body[-200:]) or re.match(rf"{label}\S", notes)
    if not is_apart or not labels <= set(re.findall(label, "".join(re.findall(marks, body)))):
        return text
    unmarked = re.sub(marks, lambda run: "" if labels >= set(re.findall(label, run[0])) else run[0], body)
    return unmarked + re.sub(note, "", notes)


def _runs(lines: list[str]) -> list[list[str]]:
    """The stretches between blank lines."""
    return [list(run) for is_filled, run in groupby(lines, lambda line: bool(line.strip())) if is_filled]


def _run_blocks(run: list[str], clean: Callable[[str], str], *, has_blank_lines: bool) -> list[Block]:
    found: list[Block] = []
    prose: list[str] = []
    width = max(map(len, run))

    def end_prose() -> None:
        if prose:
            paragraphs = unwrap([line.strip() for line in prose], has_blank_lines=has_blank_lines)
            found.extend(Block(Kind.PROSE, text, _indent(prose[0])) for text in paragraphs)
            prose.clear()

    for index, line in enumerate(run):
        text = line.strip()
        above = run[index - 1] if index else ""
        is_wrapped = len(above) + 1 + len(text.split()[0]) > max(30, width * 0.9) and not ends_sentence(above)
        before_item = index + 1 < len(run) and _block_by_markup(run[index + 1].strip()) is not None
        is_false_marker = _is_wrapped_time(run, index) or (is_wrapped and _is_wrapped_number(run, index))
        block = None if is_false_marker else _block_by_markup(text)
        if block is None and not (is_wrapped and text[0].islower()):
            block = _block_by_label(text, clean)
        if block is not None:
            end_prose()
            block.indent = _indent(line) + is_inner(text) / 2
            found.append(block)
            if block.kind is Kind.HEADING and block.level >= SECTION_LEVEL and (rest := _after_label(text)):
                prose.append(rest)
        elif (
            not prose
            and found
            and _continues(found[-1], line, is_wrapped=is_wrapped, before_item=before_item)
        ):
            found[-1].text += f" {text}"
        else:
            prose.append(line)
    end_prose()
    return found


def _is_wrapped_number(run: list[str], index: int) -> bool:
    """Whether wrapping put a sentence's last number at the start of a line: "heat it to" / "180. Then"."""
    if not (match := re.match(r"\s*(\d{1,4})\.(?:\s|$)", run[index])) or match[1] == "1":
        return False
    continues_numbering = any(f"{int(match[1]) - 1}." in line for line in run[max(0, index - 20) : index])
    has_text = bool(run[index][match.end() :]) or any(
        _block_by_markup(line.strip()) is None for line in run[index + 1 :][:1]
    )
    return not has_text or (
        not continues_numbering and run[index - 1].split()[-1] in LINKING_WORDS | {"mark"}
    )


def _is_wrapped_time(run: list[str], index: int) -> bool:
    """Whether a line under a list item starts with a time, as a chapter would, and none near it does."""
    time = r"\s*[(\[]?\d\d?:\d\d"
    if not re.match(time, run[index]):
        return False
    above, below = run[max(0, index - 20) : index], run[index + 1 : index + 20]
    return any(_item(line.strip()) for line in above) and not any(re.match(time, n) for n in above + below)


def _indent(line: str) -> int:
    wide = line.expandtabs(4)
    return len(wide) - len(wide.lstrip())


def _continues(block: Block, line: str, *, is_wrapped: bool, before_item: bool) -> bool:
    """Whether a line with no marker is the rest of the block above it."""
    text = line.strip()
    if block.kind is Kind.HEADING or block.level:
        return False
    if block.kind is Kind.ASIDE:
        return is_wrapped or _indent(line) > block.indent
    if not block.text or text[0].islower() or block.text.rsplit(maxsplit=1)[-1] in LINKING_WORDS:
        return True
    if _indent(line) > block.indent:
        return is_wrapped or ends_sentence(block.text) or not text[0].isupper()
    return (
        is_wrapped
        and (ends_sentence(text) or text[0].isdigit() or not before_item)
        and not is_imperative(text)
    )


def _block_by_markup(text: str) -> Block | None:
    """The block that a line starts, going by its markup alone."""
    bold = re.fullmatch(r"(\*\*|__)((?:(?!\1).)+)\1:?", text)
    if heading := re.match(r"(#{1,6})(?:\s|(?=[A-Z]))(.*)", text):
        title, level = heading[2].strip(" #*_"), len(heading[1])
    elif bold and not ends_sentence(bold[2]):
        title, level = bold[2], SECTION_LEVEL if section_named(bold[2]) else LABEL_LEVEL
    elif text.startswith("|"):
        cells = [cell.strip() for cell in text.strip("|").split("|")]
        is_step = without_number(cells[0]) == "" and is_imperative(max(cells, key=len))
        return Block(Kind.NUMBERED if is_step else Kind.ASIDE, max(cells, key=len))
    elif text.startswith(">"):
        return Block(Kind.ASIDE, text.lstrip("> "))
    else:
        return _item(text)
    numbered = without_number(title)
    if numbered is None or section_named(numbered):
        return Block(Kind.HEADING, numbered or title, level=level)
    return Block(Kind.NUMBERED, numbered, level=level)


def _item(text: str) -> Block | None:
    bulleted = without_bullet(text)
    # The number may be inside emphasis: "**Step 1:** Chop".
    plain = re.sub(r"^(\*\*|__|\*|_)(.+?)\1", r"\2", text if bulleted is None else bulleted)
    if (numbered := without_number(plain)) is not None:
        return Block(Kind.NUMBERED, without_bullet(numbered) or numbered)
    return None if bulleted is None else Block(Kind.BULLET, bulleted)


def _block_by_label(text: str, clean: Callable[[str], str]) -> Block | None:
    """The block that a line starts, going by its words: "Method", "For the sauce:", "Serves 4"."""
    plain = clean(text)
    if _after_label(text):
        return Block(Kind.HEADING, plain.partition(":")[0], level=SECTION_LEVEL)
    if is_aside(plain) and (":" in plain or not has_imperative(plain.partition(". ")[2])):
        return Block(Kind.ASIDE, text)
    if section_named(plain) and not ends_sentence(plain) and len(plain.split()) <= 6:
        return Block(Kind.HEADING, text, level=SECTION_LEVEL)
    if plain.endswith(":") and len(plain.split()) <= 6 and not is_imperative(plain):
        return Block(Kind.HEADING, text, level=LABEL_LEVEL)
    return None


def _after_label(text: str) -> str:
    """What follows "Method:" on the same line."""
    label, _, rest = text.partition(":")
    return rest.lstrip("*_ ") if section_named(label.strip("*_")) is Section.METHOD else ""
