"""Per-video rows into figures: each with a confidence interval and a paired test against a baseline."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from textlapse.core.arrays import Floats

Means = Mapping[str, Floats]

KEYS = ["benchmark", "method", "video"]
COLUMNS = ["benchmark", "method", "measure", "videos", "value", "low", "high", "p_value"]


@dataclass(frozen=True)
class Measure:
    name: str
    label: str
    of_means: Callable[[Means], Floats] | None = None
    """From the columns' means over videos, element by element. By default, the mean of the column `name`."""
    scale: float = 100.0
    digits: int = 1

    def figure(self, means: Means) -> Floats:
        """The measure as it is reported, from the columns' means."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return self.scale * (self.of_means(means) if self.of_means else means[self.name])


def summarise(
    rows: pd.DataFrame, measures: Sequence[Measure], baseline: str, resamples: int, seed: int
) -> pd.DataFrame:
    """A row for each benchmark, method and measure that applies. An empty cell of `rows` is left out.

    The interval is a 95% bootstrap over videos. The test swaps each video's pair of rows at random, which
    unlike a t-test also serves the measures that are ratios of means.
    """
    figures = []
    for benchmark, of_benchmark in rows.groupby("benchmark", sort=False):
        methods = {
            str(name): group.set_index("video").drop(columns=KEYS[:2]).astype(float)
            for name, group in of_benchmark.groupby("method", sort=False)
        }
        for name, own in methods.items():
            # Seeded apart, so that adding a method or a benchmark moves no other figure.
            random = np.random.default_rng([seed, zlib.crc32(str(benchmark).encode())])
            count = len(own)
            whole = _means((own, np.ones((1, count))))
            drawn = _means((own, random.multinomial(count, np.full(count, 1 / count), resamples)))
            paired = name != baseline and baseline in methods and count > 1
            swapped = _swapped(own, methods[baseline], resamples, random) if paired else None
            for measure in measures:
                if np.isfinite(value := measure.figure(whole)[0]):
                    low, high = _interval(measure.figure(drawn)) if count > 1 else (np.nan, np.nan)
                    p_value = _p_value(measure, *swapped) if swapped else np.nan
                    figures.append((benchmark, name, measure.name, count, value, low, high, p_value))
    return pd.DataFrame(figures, columns=COLUMNS)


def _means(*parts: tuple[pd.DataFrame, np.ndarray]) -> Means:
    """Each column's mean under each row of weights, over all the parts together."""
    totals = sum(weights @ table.fillna(0).to_numpy() for table, weights in parts)
    counts = sum(weights @ table.notna().to_numpy(float) for table, weights in parts)
    with np.errstate(invalid="ignore"):
        return dict(zip(parts[0][0].columns, np.transpose(totals / counts), strict=True))


def _interval(draws: Floats) -> tuple[float, float]:
    finite = draws[np.isfinite(draws)]
    low, high = np.percentile(finite, [2.5, 97.5]) if len(finite) else (np.nan, np.nan)
    return low, high


def _swapped(
    own: pd.DataFrame, baseline: pd.DataFrame, resamples: int, random: np.random.Generator
) -> tuple[Means, Means]:
    """Both sides' means as they are, in the first element, and after each random swap."""
    own, baseline = own.align(baseline, join="inner", axis=0)
    swap = random.integers(0, 2, (resamples + 1, len(own))).astype(float)
    swap[0] = 0
    return _means((own, 1 - swap), (baseline, swap)), _means((own, swap), (baseline, 1 - swap))


def _p_value(measure: Measure, own: Means, baseline: Means) -> float:
    gaps = np.abs(measure.figure(own) - measure.figure(baseline))
    return float(np.mean(gaps >= gaps[0] - 1e-9)) if np.isfinite(gaps[0]) else np.nan
