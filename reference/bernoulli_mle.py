import numpy as np
import scipy
import sympy as sp

from grader.solving import Key, argmax, maximiser


def solve(draws: sp.Integer, ones: sp.Integer) -> dict[str, object]:
    theta, k = sp.symbols("theta k", positive=True)
    estimator = maximiser(k * sp.log(theta) + (draws - k) * sp.log(1 - theta), theta)
    # The estimator is linear in the count, whose expectation is draws * theta.
    expected = estimator.subs(k, draws * theta)
    return {"estimate": estimator.subs(k, ones), "unbiased": expected == theta}


def check(key: Key, draws: int, ones: int) -> None:
    def estimate(count: int) -> float:
        def fit(theta: float) -> float:
            return float(scipy.special.xlogy([count, draws - count], [theta, 1 - theta]).sum())

        return argmax(fit, 0, 1)

    key.equals("estimate", estimate(ones))
    counts = np.arange(draws + 1)
    expected = scipy.stats.binom.pmf(counts, draws, 0.2) @ list(map(estimate, counts.tolist()))
    key.equals("unbiased", abs(expected - 0.2) < 1e-6)
