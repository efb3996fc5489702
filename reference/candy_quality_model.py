"""Model code for `candy-quality`, then wrong code that the check must catch."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def ecdf(samples: Array, x: float) -> float:
    return float(np.mean(samples <= x))


def wrong_ecdf_strict(samples: Array, x: float) -> float:
    return float(np.mean(samples < x))


def wrong_ecdf_count(samples: Array, x: float) -> float:
    return float(np.sum(samples <= x))


def wrong_ecdf_assumes_sorted(samples: Array, x: float) -> float:
    return int(np.searchsorted(samples, x, side="right")) / len(samples)


def wrong_ecdf_constant(samples: Array, x: float) -> float:
    return 0.75
