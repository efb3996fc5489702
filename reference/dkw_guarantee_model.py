"""Model code for `dkw-guarantee`, then wrong code that the check must catch."""

import math

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def guarantee(samples: Array, delta: float, alpha: float) -> float:
    level = delta - math.sqrt(math.log(2 / alpha) / (2 * len(samples)))
    if level <= 0:
        return -math.inf
    return float(np.sort(samples)[math.ceil(level * len(samples)) - 1])


def wrong_threshold_no_margin(samples: Array, delta: float, alpha: float) -> float:
    possible = guarantee(samples, delta, alpha) > -math.inf
    return float(np.quantile(samples, delta)) if possible else -math.inf


def wrong_threshold_smallest_sample(samples: Array, delta: float, alpha: float) -> float:
    return min(guarantee(samples, delta, alpha), float(samples.min()))


def wrong_threshold_upper_tail(samples: Array, delta: float, alpha: float) -> float:
    lower = guarantee(-samples, delta, alpha)
    return -lower if lower > -math.inf else lower


def wrong_threshold_fixed_alpha(samples: Array, delta: float, alpha: float) -> float:
    return guarantee(samples, delta, 0.05)


def wrong_threshold_always_finite(samples: Array, delta: float, alpha: float) -> float:
    return max(guarantee(samples, delta, alpha), float(samples.min()))


def wrong_threshold_constant(samples: Array, delta: float, alpha: float) -> float:
    return -math.inf
