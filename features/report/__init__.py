"""The report, as Markdown with its pictures beside it."""

from collections.abc import Callable

from features.report import data, examples, highlights, results, steadiness, topics, training
from features.report.page import Page

SECTIONS: list[Callable[[Page], str]] = [
    data.heading,
    results.section,
    topics.section,
    highlights.section,
    steadiness.section,
    training.section,
    examples.section,
    data.section,
]
"""Each returns Markdown, or nothing where it has nothing to show."""


def write_report(page: Page) -> None:
    """Write report.md from the `SECTIONS`."""
    text = "\n\n".join(filter(None, (section(page) for section in SECTIONS)))
    page.file("report.md").write_text(text + "\n", encoding="utf-8")
