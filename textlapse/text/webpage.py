"""The main text of a saved web page, laid out as plain text. Nothing that it links to is opened."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from textlapse.text.vocabulary import word_set

_NOT_TEXT = word_set("""
    aside audio button canvas dialog figcaption footer iframe nav noscript object script select style svg
    template textarea title video
""")
_BLOCKS = word_set("""
    address article blockquote dd details div dl dt fieldset figure form header hr main ol p section summary
    table tr ul
""")
_BOILERPLATE = re.compile(
    r"(?:^|[\s_-])(?:ads?|advert\w*|banner|breadcrumbs?|byline|comments?|consent|cookies?|editsection|footer|menu"
    r"|modal|nav|navbar|navigation|newsletter|popup|promo|reference|related|share|sharing|sidebar|social"
    r"|sr-only|subscribe|toc)(?:$|[\s_-])"
)


def main_text(page: LexborHTMLParser) -> str:
    """The article, without the menus, banners and comments around it."""
    if (body := page.body) is None:
        return ""
    for selector in ("main article", "main, [role=main]", "article"):
        sizes = [(len(as_text(node)), node) for node in page.css(selector)[:50]]
        size, node = max(sizes, key=lambda pair: pair[0], default=(0, body))
        if 3 * size > len(as_text(body)):
            body = node
            break
    total = len(as_text(body))
    # Innermost first, so that no node is looked at after its parent has gone.
    for node in reversed(body.css("[class], [id], [role], p, ul, ol, div, header")):
        names = " ".join(node.attrs.get(name) or "" for name in ("class", "id", "role")).lower()
        if node.mem_id == body.mem_id or not (_BOILERPLATE.search(names) or _is_link_dense(node)):
            continue
        # A wrapper such as "has-sidebar" holds the article too.
        if not node.css_first("h1") and (len(as_text(node)) < 0.6 * total or "comment" in names):
            node.decompose()
    return as_text(body)


def _is_link_dense(node: LexborNode) -> bool:
    """Whether a block's text is mostly links, as a menu's is."""
    if node.tag not in ("p", "ul", "ol", "div", "header") or not (links := node.css("a[href]")):
        return False
    return sum(len(link.text(strip=True)) for link in links) > 0.8 * len(node.text(strip=True))


def html_to_text(markup: str) -> str:
    """The words of a piece of HTML, with a line for each block and no marks for headings and lists."""
    return as_text(LexborHTMLParser(markup).body, marked=False)


def as_text(root: LexborNode | None, *, marked: bool = True) -> str:
    """The text under a node, with its headings and lists marked as in Markdown."""
    lines = [""]

    def start(prefix: str, *, gap: bool = False) -> None:
        prefix = prefix if marked else ""
        if re.fullmatch(r" *(?:1\. |- |#+ )", lines[-1]) and not prefix.strip():
            return  # The paragraph inside an item stays on the item's line.
        if not lines[-1].strip():
            lines.pop()
        lines.extend(["", prefix] if gap else [prefix])

    def walk(parent: LexborNode, indent: str) -> None:
        for node in parent.iter(include_text=True):
            tag = node.tag or ""
            if node.is_text_node:
                text = re.sub(r"\s+", " ", node.text_content or "")
                lines[-1] += text.lstrip() if lines[-1][-1:] in ("", " ") else text
            elif not node.is_element_node or _is_hidden(node):
                continue
            elif tag == "br":
                lines.append(indent)
            elif tag == "pre":
                lines.extend([""] if node.css_first("code") else ["", *node.text().splitlines(), ""])
            elif tag == "li":
                start(indent + ("1. " if parent.tag == "ol" else "- "))
                walk(node, indent + "    ")
            elif tag in _BLOCKS or re.fullmatch("h[1-6]", tag):
                is_heading = tag not in _BLOCKS and not indent
                start("#" * int(tag[1]) + " " if is_heading else indent, gap=not indent)
                walk(node, indent)
                start(indent, gap=not indent)
            else:
                walk(node, indent)
                # Cells, and a number in a badge, are set apart by style alone.
                if tag in ("td", "th") or (
                    marked and tag == "span" and re.fullmatch(r"\s*(?:1\. |- )?(?i:step )?\d+", lines[-1])
                ):
                    lines[-1] += "\t"

    if root is None:
        return ""
    walk(root, "")
    return "\n".join(lines)


def _is_hidden(node: LexborNode) -> bool:
    style = (node.attrs.get("style") or "").replace(" ", "")
    return node.tag in _NOT_TEXT or "hidden" in node.attrs or "display:none" in style
