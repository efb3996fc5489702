"""Judging the bars that were drawn against the values that they should count."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

_Array = NDArray[np.float64]
_MISCOUNTED_SHARE = 0.005  # Room for values on an edge, which may go to either side.
_SHOWN_SHARE = 0.9  # A long tail may be cut off.


def fault(series: list[_Array], values: _Array, fewest_bars: int) -> tuple[str, str] | None:
    """The note and feedback, unless some set of bars is a histogram of the values."""
    if not series:
        return "no_bars", "The figure has no bars."
    enough = [bars[np.argsort(bars[:, 0])] for bars in series if len(bars) >= fewest_bars]
    if not enough:
        return "too_few_bars", f"The histogram needs at least {fewest_bars} bars."
    with np.errstate(all="ignore"):
        if any(_counts(bars[:, 2], edges, values) for bars in enough for edges in _edges(bars)):
            return None
    return "wrong_bars", "The bars do not show how many of the given values fall in each bin."


def _edges(bars: _Array) -> Iterator[_Array]:
    """The bins that the bars may stand for, since bars are often drawn narrower than their bins."""
    left, right = bars[:, 0], bars[:, 1]
    middle = (left + right) / 2
    step = middle[1] - middle[0]
    yield np.append(left, right[-1])
    yield np.append(middle, middle[-1] + step) - step / 2
    yield np.append(left, left[-1] + step)
    yield np.append(middle, middle[-1] + step)  # bar(edges[:-1], counts) centres each on its edge.


def _counts(heights: _Array, edges: _Array, values: _Array) -> bool:
    widths = np.diff(edges)
    if not (np.all(widths > 0) and np.isfinite(edges).all() and heights.sum() > 0):
        return False
    slack = 1e-9 * (edges[-1] - edges[0])
    counts, _ = np.histogram(values, np.r_[edges[0] - slack, edges[1:-1], edges[-1] + slack])
    if counts.sum() < _SHOWN_SHARE * values.size or np.count_nonzero(counts) < 2:
        return False
    return any(
        np.abs(drawn / drawn.sum() - counts / counts.sum()).sum() <= _MISCOUNTED_SHARE
        for drawn in (heights, heights * widths)  # Counts or shares, and densities.
    )
