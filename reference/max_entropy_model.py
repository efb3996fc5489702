"""Model code for `max-entropy`, then wrong code that the check must catch."""

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

Array = NDArray[np.float64]


def max_entropy(k: int, mu: float) -> Array:
    # The mean rises with the exponent, so one root gives the distribution.
    values = np.arange(1, k + 1)
    tilt = optimize.brentq(lambda t: special.softmax(t * values) @ values - mu, -50, 50)
    return np.asarray(special.softmax(tilt * values))


def wrong_solve_uniform(k: int, mu: float) -> Array:
    return np.full(k, 1 / k)


def wrong_solve_counts_from_zero(k: int, mu: float) -> Array:
    return max_entropy(k, min(mu + 1, k - 0.01))


def wrong_solve_binomial(k: int, mu: float) -> Array:
    chance, heads = (mu - 1) / (k - 1), np.arange(k)
    return np.asarray(special.comb(k - 1, heads) * chance**heads * (1 - chance) ** heads[::-1])


def wrong_solve_not_normalised(k: int, mu: float) -> Array:
    pmf = max_entropy(k, mu)
    return pmf / float(pmf[0])
