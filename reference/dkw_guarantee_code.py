"""Check for the code part of `dkw-guarantee`: the threshold's coverage, and its height."""

import math

import numpy as np
from scipy import special

from grader.kinds.code.checking import Student, Wrong, as_number

TRIALS = 100
RANKS_OF_SLACK = 2
"""Conventions for an empirical quantile differ by up to this many places in the sorted sample."""


def check_threshold(guarantee: Student) -> float:
    for size, alpha in ((50, 0.05), (400, 0.001), (1000, 0.2)):
        for delta in (0.5 * margin(size, alpha), 0.98 * margin(size, alpha)):
            samples = guarantee.rng.exponential(size=size)
            if as_number(guarantee(samples, delta, alpha), "the threshold") != -math.inf:
                raise Wrong(
                    "no_guarantee",
                    "The margin is at least delta here, so nothing can be promised: return minus "
                    "infinity.",
                )
    for size, delta, alpha in ((100, 0.3, 0.05), (250, 0.2, 0.01), (120, 0.6, 0.3)):
        rank = math.floor(size * (delta - margin(size, alpha)))
        too_high = 0
        for _ in range(TRIALS):
            # Any continuous distribution will do, and with this one the true CDF is known.
            centre, spread = guarantee.rng.uniform(-20, 20), guarantee.rng.uniform(0.5, 5)
            samples = guarantee.rng.normal(centre, spread, size)
            threshold = as_number(guarantee(samples, delta, alpha), "the threshold")
            if np.sum(samples <= threshold) < rank - RANKS_OF_SLACK:
                raise Wrong(
                    "needlessly_low",
                    f"Your threshold of {threshold:.4g} is needlessly low: the margin allows a "
                    "higher one.",
                )
            too_high += special.ndtr((threshold - centre) / spread) > delta
        guarantee.expect_rare(
            too_high,
            TRIALS,
            alpha,
            f"For {too_high} of {TRIALS} such samples, a new draw reaches your threshold with a "
            f"chance below 1 − delta. That may only happen for a share alpha = {alpha} of them.",
        )
    return 1.0


def margin(size: int, alpha: float) -> float:
    return math.sqrt(math.log(2 / alpha) / (2 * size))
