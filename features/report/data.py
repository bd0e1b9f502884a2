"""The sections that say what the figures were measured on."""

import pandas as pd

from features.report.page import Page, table

_SAMPLE = """\
# Report on the sample corpus

**This is a sample.** Its videos are pans over twelve photographs and its labels are made up, so its figures
show only that the pipeline runs. `make reproduce DATA=FOLDER` measures on real data."""


def heading(page: Page) -> str:
    """The title, with a warning if the corpus is the sample."""
    return _SAMPLE if page.is_sample else "# Report"


def section(page: Page) -> str:
    """How many files of each data set were usable."""
    listed, skipped, usable = page.store.table("videos"), page.store.table("skipped"), page.store.videos()
    absent = skipped.cause == "absent"
    unreadable = pd.concat([skipped[~absent], listed[~listed.video.isin(usable.video)]])
    states = {
        "Videos": usable[usable.medium == "video"],
        "Photographs": usable[usable.medium == "photo"],
        "Features only": usable[usable.medium == "table"],
        "Absent": skipped[absent],
        "Unreadable": unreadable,
    }
    counts = pd.DataFrame({state: rows.dataset.value_counts() for state, rows in states.items()})
    return "## Data\n\n" + table(counts.fillna(0).astype(int).sort_index().reset_index(names="Data set"))
