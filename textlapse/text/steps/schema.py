"""The steps that a web page declares in schema.org's terms, as JSON-LD or microdata."""

import html
import json
import re
from collections.abc import Iterator
from functools import reduce
from typing import Any

import jsonc
from selectolax.lexbor import LexborHTMLParser, LexborNode

from textlapse.text.markup import one_line, visible
from textlapse.text.splitting import has_words
from textlapse.text.steps.blocks import Kind
from textlapse.text.steps.layout import parse_blocks
from textlapse.text.steps.nesting import join_parts
from textlapse.text.steps.outline import select_steps
from textlapse.text.webpage import as_text

_ROOTS = {"Recipe", "HowTo"}
_STEP_KEYS = ("recipeInstructions", "step", "steps")
_LIST_KEYS = ("instructions", "directions", "method")


def declared_steps(page: LexborHTMLParser) -> list[str]:
    """The steps of the page's first Recipe that has any, else of its first such HowTo."""
    scripts = page.css('script[type*="ld+json" i]')
    items = [
        _microdata(node) for node in page.css("[itemscope]") if _types(node.attrs.get("itemtype")) & _ROOTS
    ]
    return _steps_in([*(_parsed(script.text()) for script in scripts), *items])


def json_steps(text: str) -> list[str] | None:
    """The steps of a Recipe or HowTo saved as JSON-LD, or of a bare list. None if the text is not JSON."""
    if steps := _steps_in(_parsed(text)):
        return steps
    try:
        # All of it, or whatever follows the first list would be lost.
        data = jsonc.loads(text, strict=False)
    except ValueError:
        return None
    lists = (thing[key] for thing in _things(data) for key in (*_STEP_KEYS, *_LIST_KEYS) if thing.get(key))
    return _steps_in({"@type": "HowTo", "step": next(lists, _as_list(data))})


def _steps_in(data: object) -> list[str]:
    """The steps of the first Recipe, or failing that HowTo, anywhere in JSON-LD data."""
    things = list(_things(data))
    by_id = {thing["@id"]: thing for thing in things if isinstance(thing.get("@id"), str) and len(thing) > 1}
    # A recipe's page may first declare a HowTo for one technique, such as dicing an onion.
    for thing in sorted(things, key=lambda thing: "Recipe" not in _types(thing.get("@type"))):
        if _types(thing.get("@type")) & _ROOTS:
            texts = list(_texts(next((thing[key] for key in _STEP_KEYS if thing.get(key)), []), by_id))
            if steps := [step for text in texts for step in _steps(text, is_alone=len(texts) == 1)]:
                return steps
    return []


class _FirstValue(json.JSONDecoder):
    def decode(self, s: str, *_: object, **__: object) -> object:
        return self.raw_decode(s)[0]


def _parsed(script: str) -> object:
    """Sites wrap the data in comments, and leave raw line ends in its strings and commas after its lists."""
    start = re.search(r'\{|(?<!CDATA)\[\s*[{"]', script)
    try:
        return jsonc.loads(script[start.start() if start else 0 :], cls=_FirstValue, strict=False)
    except ValueError:
        return None


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _types(value: object) -> set[str]:
    names = [name for entry in _as_list(value) if isinstance(entry, str) for name in entry.split()]
    return {name.rstrip("/").replace(":", "/").rpartition("/")[2] for name in names}


def _things(data: object) -> Iterator[dict[str, Any]]:
    if isinstance(data, dict):
        yield data
        data = list(data.values())
    if isinstance(data, list):
        for value in data:
            yield from _things(value)


def _microdata(scope: LexborNode) -> dict[str, Any]:
    """An item in the shape that JSON-LD would give it."""
    item: dict[str, Any] = {"@type": scope.attrs.get("itemtype")}

    def collect(parent: LexborNode) -> None:
        for node in parent.iter():
            if not node.is_element_node:
                continue
            is_item = "itemscope" in node.attrs
            for name in (node.attrs.get("itemprop") or "").split():
                value = _microdata(node) if is_item else node.attrs.get("content") or node.inner_html
                item.setdefault(name, []).append(value)
            if not is_item:
                collect(node)

    collect(scope)
    if not item.keys() & {"text", "itemListElement", "item", "description"}:
        item["text"] = scope.inner_html
    return item


def _position(entry: object) -> float | None:
    value = (
        str(_as_list(entry.get("position"))[0]) if isinstance(entry, dict) and entry.get("position") else ""
    )
    return float(value) if value.isdecimal() else None


def _texts(value: object, by_id: dict[str, dict[str, Any]]) -> Iterator[str]:
    """The HTML of each step, through any sections."""
    entries = _as_list(value)
    positions = [_position(entry) for entry in entries]
    if None not in positions and len(set(positions)) == len(positions):
        entries = sorted(entries, key=lambda entry: _position(entry) or 0)
    for entry in entries:
        if isinstance(entry, str):
            yield entry
        elif isinstance(entry, list):
            yield from _texts(entry, by_id)
        elif isinstance(entry, dict):
            # Popped, so that a reference is followed once and a circle of them ends.
            thing = by_id.pop(str(entry.get("@id")), entry) if len(entry) == 1 else entry
            types = _types(thing.get("@type"))
            inner: object = next(
                (thing[key] for key in ("itemListElement", "item", *_STEP_KEYS) if thing.get(key)), []
            )
            parts = list(_texts(inner, by_id))
            own = next(
                (thing[key] for key in ("text", "description", "name", "@value") if thing.get(key)), ""
            )
            if "HowToTip" in types:
                continue
            if parts and "HowToStep" not in types:
                yield from parts
            elif "HowToSection" not in types or "text" in thing:
                yield "<br>".join(parts if parts and not thing.get("text") else _texts(own, by_id))


def _steps(markup: str, *, is_alone: bool) -> list[str]:
    """One step from one string, unless the string holds the whole method."""
    # Publishing tools escape entities, and tags too, a second time.
    if "&amp;" in markup or ("&lt;" in markup and "&gt;" in markup and "<" not in markup):
        markup = html.unescape(markup)
    # In a string with no tags, a line end is meant. Among tags it is only white space.
    page = LexborHTMLParser(markup if "<" in markup else markup.replace("\n", "<br>"))
    found = parse_blocks(visible(as_text(page.body)), one_line)
    if is_alone or sum(block.kind is Kind.NUMBERED for block in found) > 1:
        return select_steps(found)
    step = reduce(join_parts, (block.text for block in found), "")
    is_label = all(block.kind is Kind.HEADING for block in found)
    return [step] if has_words(step) and not is_label else []
