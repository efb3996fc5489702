"""Tests of random output, with p-values that are exact or bounds, never approximations.

A part makes at most `TESTS_PER_PART` tests, each at `LEVEL`. By the union bound, right code
then fails a part with a chance of at most one in a million.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

TESTS_PER_PART = 100
LEVEL = 1e-6 / TESTS_PER_PART
_FARTHEST = 1e-12  # Keeps a rounded 0 or 1 from becoming an infinite normal score.


class Test(NamedTuple):
    p_value: float
    fault: str
    """Ends a sentence that starts with the draws."""


def continuous(ranks: NDArray[np.float64]) -> list[Test]:
    """`ranks` are the draws put through their supposed CDF, so right ones are uniform."""
    from scipy import special  # scipy.stats would take three times as long to import.

    def chi_squared(scores: NDArray[np.float64]) -> tuple[float, bool]:
        """The two-sided p-value of standard normal scores' size, and whether they are large."""
        above = special.chdtrc(scores.size, scores @ scores)
        below = special.chdtr(scores.size, scores @ scores)
        return 2 * min(above, below), above < below

    size = ranks.size
    scores = special.ndtri(np.clip(np.nan_to_num(ranks), _FARTHEST, 1 - _FARTHEST))
    shift = scores.sum() / np.sqrt(size)
    spread, too_wide = chi_squared(scores)
    neighbours, _ = chi_squared((scores[1::2] - scores[: size - 1 : 2]) / np.sqrt(2))
    steps = np.sort(np.nan_to_num(ranks)) - np.arange(size) / size
    distance = max(steps.max(), 1 / size - steps.min())
    return [
        Test(2 * special.ndtr(-abs(shift)), f"tend to be too {'large' if shift > 0 else 'small'}"),
        Test(spread, "are too spread out" if too_wide else "are not spread out enough"),
        # Kolmogorov and Smirnov's distance, bounded by the Dvoretzky-Kiefer-Wolfowitz inequality.
        Test(2 * np.exp(-2 * size * distance**2), "have a distribution of the wrong shape"),
        Test(neighbours, "are not independent of each other"),
    ]


def discrete(counts: list[int], chances: list[float]) -> list[Test]:
    """An exact binomial test of each count, corrected so that together they are one test."""
    total = sum(counts)
    smallest = min(
        min(at_least(count, total, chance), at_least(total - count, total, 1 - chance))
        for count, chance in zip(counts, chances, strict=True)
    )
    return [Test(2 * len(counts) * smallest, "do not take each value as often as they should")]


def at_least(count: int, trials: int, chance: float) -> float:
    from scipy import special

    return float(special.bdtrc(count - 1, trials, chance)) if count else 1.0
